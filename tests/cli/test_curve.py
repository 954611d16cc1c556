from knnlab import Questioner, load


def test_a_table_without_k_is_asked_what_questioner_asks(knnlab):
    knnlab("sample iris --out iris.csv")
    report = knnlab("curve iris.csv --questions 12 --json").json
    questioner = Questioner(load("iris.csv").X)
    for i, j, kind in report["questions"]:
        assert questioner.next_pair() == (i, j)
        questioner.answer(i, j, same=kind == "ML")
    assert report["strategy"] == "doubt" and len(report["questions"]) == 12
    assert knnlab("curve iris.csv -k 3 --questions 1 --json").json["strategy"] == "margin"


def test_wrong_answers(knnlab):
    for share in (0, 1):
        asked = knnlab(f"curve line.csv --questions 4 --wrong {share} --json").json["questions"]
        assert {((i < 3) == (j < 3)) != (kind == "ML") for i, j, kind in asked} == {bool(share)}
    assert "from 0 to 1" in knnlab("curve line.csv --questions 4 --wrong 5").refusal
