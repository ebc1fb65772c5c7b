"""The figures that the papers print."""

from threadsift import InfoType, Role

# Li, Shi, Yang and Wang 2020, in percent.
ROLES = [Role.INTENT, Role.BENEFIT, Role.DRAWBACK, Role.EXPLANATION, Role.EXAMPLE, Role.TRIVIA, Role.CURRENT_BEHAVIOR]
PROJECTS = ["activemq", "archiva", "aspectj", "hdfs", "hibernate", "log4j", "mopidy", "swt"]
# Table 2: reports, requirements, non-requirements, then sentences in the order of ROLES.
DEMAR_DATA = [1067, 573, 494, 640, 133, 86, 1219, 118, 145, 692]
DEMAR_DATA_BY_PROJECT = {
    "activemq": [125, 65, 60, 56, 16, 18, 116, 13, 29, 80],
    "archiva": [83, 42, 41, 65, 3, 8, 70, 6, 7, 63],
    "aspectj": [191, 97, 94, 126, 22, 20, 301, 19, 44, 147],
    "hdfs": [162, 104, 58, 112, 34, 20, 132, 11, 8, 90],
    "hibernate": [175, 89, 86, 108, 18, 6, 259, 13, 21, 99],
    "log4j": [120, 61, 59, 67, 18, 6, 150, 32, 15, 84],
    "mopidy": [114, 65, 49, 56, 18, 3, 71, 15, 9, 55],
    "swt": [97, 50, 47, 50, 4, 5, 120, 9, 12, 74],
}
# Table 3: F1 in the order of ROLES, then accuracy.
ANNOTATION = {
    "demar": [91.4, 76.2, 68.9, 87.2, 69.7, 88.0, 91.5, 83.3],
    "fra": [87.5, 84.9, 83.0, 83.0, 80.5, 82.0, None, 81.5],
    "lr": [70.5, 48.6, 56.8, 57.4, 71.0, 79.2, 77.4, 68.6],
    "nb": [70.0, 45.7, 57.6, 46.7, 73.5, 79.0, 76.8, 69.4],
    "rf": [75.9, 64.4, 72.5, 54.0, 60.4, 80.0, 78.5, 72.0],
    "svm": [75.8, 59.4, 69.4, 57.4, 71.8, 74.1, 77.9, 75.7],
    "textcnn": [74.9, 51.5, 61.7, 67.2, 54.9, 83.8, 78.0, 73.2],
    "textrnn": [57.7, 38.0, 58.5, 61.0, 53.4, 82.0, 47.3, 58.3],
    "demar_annotation": [None, None, None, None, None, None, None, 75.6],
}
# Table 4: discovery's F1 and annotation's accuracy, in the order of PROJECTS, then their mean.
DISCOVERY_BY_PROJECT = {
    "demar": [84, 72, 78, 88, 95, 83, 94, 82, 85],
    "cnc": [80, 65, 73, 85, 89, 85, 88, 83, 81],
    "lr": [71, 72, 55, 80, 82, 80, 75, 73, 74],
    "nb": [69, 74, 52, 70, 75, 70, 73, 79, 70],
    "rf": [75, 77, 75, 83, 82, 86, 84, 68, 79],
    "svm": [79, 77, 76, 85, 92, 78, 82, 75, 81],
    "textcnn": [78, 60, 68, 80, 85, 83, 85, 80, 77],
    "textrnn": [65, 63, 62, 73, 76, 84, 61, 66, 69],
}
ANNOTATION_BY_PROJECT = {
    "demar": [80, 82, 79, 88, 86, 76, 82, 88, 83],
    "fra": [83, 77, 80, 85, 87, 72, 73, 86, 80],
    "lr": [67, 52, 69, 72, 64, 59, 66, 79, 66],
    "nb": [62, 58, 60, 80, 59, 55, 61, 72, 63],
    "rf": [78, 70, 65, 77, 68, 68, 78, 75, 72],
    "svm": [82, 68, 70, 82, 59, 57, 69, 79, 71],
    "textcnn": [72, 70, 79, 77, 65, 79, 76, 87, 76],
    "textrnn": [53, 55, 62, 70, 72, 65, 60, 72, 64],
}
# Table 5, laid out like table 3.
SIDE_EFFECT = {
    ("R",): ANNOTATION["demar"],
    ("NR",): [83.6, 72.9, 88.6, 86.2, 72.5, 91.0, 92.1, 83.5],
    ("R", "NR"): [88.7, 75.3, 81.3, 86.9, 70.2, 89.3, 91.7, 83.4],
}
# Section 5.1: what the multitask mode gains, where the text gives a number.
MULTITASK_GAIN = {
    "precision": 5,
    "recall": 4,
    "f1": 4,
    "accuracy": 7.7,
    Role.INTENT: 14,
    Role.CURRENT_BEHAVIOR: 12,
    Role.BENEFIT: 10,
    Role.DRAWBACK: 0,
    Role.TRIVIA: 0,
}

# Mehder and Aydemir 2022.
# Table II, with the sets' sizes first: training and test.
SENTENCE_FEATURES = [
    (3464, 866),
    (2967, 793),
    (87, 82),
    (793, 963),
    (14, 13),
    (9492, 3491),
    (0.16, 0.2),
    (0.028, 0.017),
]
WEIGHTED_F1 = {"logreg": 0.51, "bert": 0.54, "distilbert": 0.53, "roberta": 0.54}
# Table V, in percent: precision, recall and F1 of each model of WEIGHTED_F1.
BY_CLASS = {
    InfoType.EXPECTED_BEHAVIOR: [(48, 40, 43), (56, 40, 47), (24, 32, 28), (53, 40, 45)],
    InfoType.MOTIVATION: [(35, 31, 33), (42, 22, 29), (44, 24, 31), (41, 24, 30)],
    InfoType.OBSERVED_BUG_BEHAVIOR: [(21, 12, 15), (33, 15, 21), (33, 15, 21), (29, 23, 26)],
    InfoType.BUG_REPRODUCTION: [(48, 45, 46), (50, 45, 47), (42, 41, 41), (45, 51, 48)],
    InfoType.INVESTIGATION: [(43, 51, 47), (41, 37, 39), (48, 33, 39), (44, 37, 40)],
    InfoType.SOLUTION_DISCUSSION: [(54, 65, 59), (53, 73, 61), (57, 72, 64), (54, 69, 61)],
    InfoType.WORKAROUND: [(40, 11, 17), (100, 17, 29), (50, 11, 18), (50, 28, 36)],
    InfoType.USAGE: [(44, 46, 45), (56, 47, 51), (39, 54, 45), (46, 45, 46)],
    InfoType.NEW_ISSUE_OR_REQUEST: [(29, 24, 26), (38, 26, 31), (33, 28, 31), (34, 24, 28)],
    InfoType.TASK_PROGRESS: [(38, 32, 35), (42, 32, 36), (55, 48, 51), (50, 32, 39)],
    InfoType.CONTRIBUTION: [(56, 29, 38), (58, 41, 48), (67, 35, 46), (60, 35, 44)],
    InfoType.ACTION_ON_ISSUE: [(88, 58, 70), (80, 67, 73), (70, 58, 64), (82, 75, 78)],
    InfoType.SOCIAL: [(73, 69, 71), (80, 81, 80), (80, 74, 77), (80, 82, 81)],
}
# Leaving one issue out, in percent: precision, recall and F1 of Arya et al.'s logistic regression (table III), then
# RoBERTa's mean, standard deviation, least and greatest F1 (table VI).
LEAVE_ONE_OUT = {
    InfoType.EXPECTED_BEHAVIOR: ((71, 10, 15), 1, 4, 0, 13),
    InfoType.MOTIVATION: ((44, 10, 13), 10, 15, 0, 50),
    InfoType.OBSERVED_BUG_BEHAVIOR: ((23, 3, 4), 14, 19, 0, 60),
    InfoType.BUG_REPRODUCTION: ((53, 36, 42), 21, 24, 0, 58),
    InfoType.INVESTIGATION: ((47, 24, 31), 21, 24, 0, 60),
    InfoType.SOLUTION_DISCUSSION: ((59, 65, 58), 47, 18, 0, 68),
    InfoType.WORKAROUND: ((51, 6, 9), 7, 15, 0, 57),
    InfoType.USAGE: ((57, 8, 12), 11, 22, 0, 80),
    InfoType.NEW_ISSUE_OR_REQUEST: ((10, 3, 3), 6, 8, 0, 22),
    InfoType.TASK_PROGRESS: ((35, 26, 29), 36, 18, 0, 86),
    InfoType.CONTRIBUTION: ((51, 31, 37), 29, 23, 0, 67),
    InfoType.ACTION_ON_ISSUE: ((78, 49, 58), 54, 30, 0, 100),
    InfoType.SOCIAL: ((74, 69, 70), 74, 8, 57, 88),
}
