"""Finds a data set under --data, or downloads it from its origin and checks it."""

import sys
from argparse import Namespace
from pathlib import Path

import pooch

HOST = "https://raw.githubusercontent.com"

# By folder: the repository, commit and path that hold the set, and each file's SHA-256.
PUBLISHED = {
    "arya": (
        "deekshaarya4/Info_Types_in_OSS_Issue_Discussions/ec2dfdb4b88fa990314f3001e62b727813b5ad1d/data",
        {
            "CodeBook.xlsx": "9c18d9d7061fb4eff792700a532c20049685e386b7c1d49029e6a899b8878837",
            "Corpus.xlsx": "8d6ee633ba871e5a43591d75e4dc6dda68982fa4725fd0f2a4236dca360c5a0b",
        },
    ),
    "fra": (
        "sandylunar/FeatureRequestParser/7ab980cde2e0a62dc7758bbe51f60ceefc833f01/web/resources/uploadFile",
        {
            "activemq.txt": "ac71b1d3ca4cc4325a167f65915ec9666a622f6789392013388222dee68dd77b",
            "archiva.txt": "04cd29b48b49c4dad3665702136ceea271346a8525eaf79830cb0d183a483a9a",
            "aspectj.txt": "9e9fb4ed3df70322c028a9a1b33c1930064c115a0144b535c3e7f0385da45033",
            "hdfs.txt": "cac7f1e59799d324374ef87dc3820985d9c37819ccb7ac837a84099e9b880133",
            "hibernate.txt": "34af2d39e36423548787422866b6baefa63ef28cddd531d50aedfd326abe10b9",
            "log4j.txt": "83bc022335f7d763d689eab0c302bc81e78ea2d12411a6b33590409a584d2b42",
            "mopidy.txt": "a5783418b53139d83d30c13794e220ec57fc3a76bfae7a62cfb28127caa36dbe",
            "swt.txt": "b26662b139bd99214dfafbb1c2113aa86758db0fff867068f4cc23bb4bfca24a",
        },
    ),
    "nlbse24": (
        "nlbse2024/issue-report-classification/2927bc67eb42db8affd16eaf3e5a6d74f3063961/data",
        {
            "issues_test.csv": "4f7d8619d4e5adbea126e548fd8c214449288f3a93bb3bc130c54cd307af7e85",
            "issues_train.csv": "18dc42a30aa33dccadb723ad3baeb164d38bff521496f985ca2791c26b8939f5",
        },
    ),
}


def data_with(options: Namespace, *folders: str) -> Path:
    """A data folder that holds all of `folders`."""
    data: Path = options.data or options.runs / "data"
    for folder in folders:
        if not options.data and folder in PUBLISHED:
            _download(folder, data)
        elif not (data / folder).is_dir():
            sys.exit(f"This experiment needs --data DIR with {folder}/ in it. See benchmarks/papers/README.md.")
    return data


def _download(folder: str, data: Path) -> None:
    origin, checksums = PUBLISHED[folder]
    for name, checksum in checksums.items():
        address = f"{HOST}/{origin}/{name}"
        try:
            pooch.retrieve(address, f"sha256:{checksum}", name, data / folder)
        except (OSError, ValueError) as error:
            sys.exit(f"Cannot get {address}: {error} Try again, or pass --data.")
