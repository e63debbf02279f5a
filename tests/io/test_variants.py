import pytest

import explorer as ex
from explorer.io.variants import read_variants

FORMS = {
    "one to a line": "chr1:1,200:A>G\nchr2:7:AT>A\n",
    "VCF": "##source=x\n#CHROM\tPOS\tID\tREF\tALT\nchr1\t1200\trs1\tA\tG,<DEL>\nchr2 7 . AT A . . DP=3;X\n",
    "four columns": "chr1 1200 A G\nchr2\t7\tAT\tA\n",
    "a name after the alleles": "chr1\t1200\tA\tG\trs1\nchr2\t7\tAT\tA\trs2\n",
    "quotes and thousands": '"chr1","1,200","A","G"\r\n,,,\r\n"chr2","7","AT","A"\r\n',
    "semicolons": "chr1;1\u202f200;A;G\nchr2;7.0;at;a\n",
    "a title and a header": "My variants,,,,\nid,Alt,Ref,Chr,Position\n1,G,A,chr1,1200\n2,A,AT,chr2,7\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_variants(tmp_path, form):
    (path := tmp_path / "variants.txt").write_text(FORMS[form])
    assert list(map(str, read_variants(path))) == ["chr1:1200:A>G", "chr2:7:AT>A"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("chr1:x:A>G\nchr2:7:AT>A\n", 1),
        ("chr,pos,ref,alt\nchr1,,A,G\n", 2),
        ("A1G\nrs1\nchr,pos,ref,alt\n", 2),
    ],
)
def test_a_spoilt_row_is_never_taken_for_a_title(tmp_path, text, line):
    (path := tmp_path / "variants.txt").write_text(text)
    with pytest.raises(ex.InputError, match=f"variants.txt, line {line}: .* is not a variant"):
        read_variants(path)
