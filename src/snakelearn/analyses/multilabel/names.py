"""What the report calls the methods and the splits."""

METHOD_NAMES = {
    "rbf_raw": "Gaussian, raw",
    "rbf": "Gaussian",
    "l1": "L1",
    "l1_smote": "L1 with SMOTE",
    "chain": "L1 chain",
}
SPLIT_NAMES = {"random": "Random split", "grouped": "Grouped split"}
DRAWN_LABELS = 3  # figures show the first few labels; the CSV files hold them all
