"""The titles that say what a column or a row is for, once `folded`. The surest come first."""

SURE_LABEL = ("class", "classe", "label", "etiquette", "target", "cible")
LABEL = (
    *SURE_LABEL, "species", "espece", "variety", "variete", "category", "categorie",
    "diagnosis", "diagnostic", "outcome", "classes", "labels", "type", "group", "groupe", "poste",
)  # fmt: skip
OUTCOME = (  # what a column of 0s and 1s may be named after, if it is to be predicted
    "survived", "survie", "survivant", "died", "death", "deces", "churn", "default", "fraud",
    "fraude", "spam", "admit", "admitted", "admis", "passed", "success", "result", "resultat",
)  # fmt: skip
RESULT = ("cluster", "cluster name", "prediction")  # the columns that knnlab adds
NAME = ("name", "nom", "names", "noms", "prenom")
TEXT = ("text", "texte", "sentence", "phrase", "message", "review", "avis")
ID = (
    "id", "identifier", "identifiant", "index", "idx", "no", "n", "num", "numero", "#", "row",
    "rownames", "ligne", "unnamed 0", "code", "ref", "reference", "matricule",
)  # fmt: skip
CODE = ("zip", "zipcode", "zip code", "postcode", "postal code", "code postal", "code insee")
COORDINATE = ("x", "y", "z", "x0", "x1", "x2")
TOTAL = (
    "total", "totals", "totaux", "grand total", "sum", "somme", "mean", "average", "moyenne",
)  # fmt: skip
WHOLE = (*TOTAL, "all", "overall", "tous", "toutes", "ensemble")  # if the numbers agree
