from threadsift.cli import main

main()
