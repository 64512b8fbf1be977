"""HTML, XML, docx and PDF."""

from pathlib import Path

import pytest
from readers.helpers import error, read, texts, words, write, write_docx, write_pdf

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>About</teiHeader><text>{}</text></TEI>'


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<style>p{}</style><p>Tea&amp;milk</p><p>s<b>u</b>gar</p>", "Tea&milk\n\nsugar"),
        ("<title>T</title><script>if(a<b)x('<p>')</script>a<!-- b -->c", "ac"),
        ("<p>hot\n\n   tea<br>and<br><br>milk", "hot tea\nand\n\nmilk"),
        ("<ul><li>a<li>b</ul><table><tr><td>c<td>d<tr><td>e</table>", "a\nb\n\nc d\ne"),
        ("<pre>a\n\nb</pre>c\nd", "a\n\nb\n\nc d"),
        ('<p hidden>a</p><p style="display: none">b</p><ruby>茶<rt>ちゃ</rt></ruby>', "茶"),
        ('<meta charset="latin-1"><body hidden>café &eacute;&#xe9;', "café éé"),
        ("<p>a</p></body></html><p>b</p>", "a\n\nb"),
        ("<font>" * 3000 + "deep", "deep"),
        ("<p hidden>a<img hidden><div>b<i hidden>c</div></b>d<br/>e", "b\n\nd\ne"),
        ("", ""),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("block", [3, 2**20])
def test_html(page, text, block):
    assert texts(write("a.html", " " * 4090 + page), block=block) == [text]


def test_html_in_another_encoding_and_by_line():
    path = write("a.htm", "<p>봄<p>차", "cp949")
    assert "--encoding" in error(path)
    assert texts(path, encoding="cp949", documents="line") == ["봄", "차"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<div><head>One</head><p>s<hi>u</hi>gar\n and</p></div>", "One\n\nsugar and"),
        ("<lg><l>a</l><l>b</l></lg><p>c<lb/>d</p>", "a\nb\n\nc\nd"),
        ('<p>gar\n<lb break="no"/>\nden</p>', "garden"),
        ("<p>a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>n</p>", "a then"),
        ("<p>a <del>b</del><fw>2</fw><app><lem>c</lem><rdg>d</rdg></app></p>", "a c"),
        ("<s><w>a</w><w>b</w><pc>.</pc></s><s><w>c</w></s>", "a b .\nc"),
        ("<p>tea<note>hot</note>cup <![CDATA[<x>]]></p>", "tea hot cup <x>"),
    ],
)
@pytest.mark.parametrize("block", [3, 2**20])
def test_tei(body, text, block):
    assert texts(write("a.xml", " " * 4090 + TEI.format(body)), block=block) == [text]


def test_other_xml():
    row = "<r><name>Ann</name><name>Bo</name><desc>s<b>u</b>gar <x>cube</x></desc></r>"
    path = write("a.xml", f"<all>{row * 2}</all>")
    assert words(path) == ["Ann", "Bo", "sugar", "cube"] * 2
    assert texts(path, text="DESC") == ["sugar cube\n\nsugar cube"]
    assert "Its elements are: 'all', 'r', 'name'" in error(path, text="body")


@pytest.mark.parametrize("encoding", ["euc-kr", "utf-16"])
def test_xml_declares_its_own_encoding(encoding):
    path = write("a.xml", f'<?xml version="1.0" encoding="{encoding}"?><a>봄</a>', encoding)
    assert texts(path) == texts(path, encoding=encoding) == ["봄"]


@pytest.mark.parametrize("rest", ["<b></a>", "<b>cut", "&unknown;</a>", "</a><a>more</a>"])
def test_bad_xml(rest):
    assert error(write("a.xml", f"<a>\n\n{rest}")).startswith("a.xml, line 3: ")


def test_xml_reads_no_other_file():
    other = Path(write("other.txt", "private")).absolute().as_uri()
    path = write("a.xml", f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other}">]><a>&x;</a>')
    assert "private" not in error(path)
    rules = Path(write("a.dtd", "<!not valid")).absolute().as_uri()
    path = write("a.xml", f'<!DOCTYPE a SYSTEM "{rules}" [<!ENTITY x "own">]><a>&x;</a>')
    assert texts(path) == ["own"]


def test_entities_that_explode_are_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n}; " * 10}">' for n in range(9))
    assert "a.xml" in error(write("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]><a>&e9;</a>'))


def run_of(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_docx():
    paragraphs = [
        run_of("s") + run_of("ugar ") + "<w:r><w:t>so</w:t><w:noBreakHyphen/><w:t>so</w:t></w:r>",
        run_of("a") + "<w:r><w:tab/><w:t>b</w:t><w:br/><w:t>c</w:t></w:r>",
        f"<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>{run_of('new')}</w:ins>"
        f"<w:moveFrom>{run_of('moved')}</w:moveFrom><w:r><w:instrText>PAGE</w:instrText></w:r>",
        f"<mc:Choice>{run_of('box')}</mc:Choice><mc:Fallback>{run_of('box')}</mc:Fallback>",
    ]
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    path = write_docx("a.docx", body, "word/document2.xml", footnotes="note", comments="remark")
    assert texts(path) == texts(path, block=5) == ["sugar so-so\n\na b\nc\n\nnew\n\nbox\n\nnote"]


def test_docx_from_another_writer():
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.add_heading("Tea")
    document.add_table(1, 2).cell(0, 1).text = "milk"
    document.save("a.docx")
    assert texts("a.docx") == ["Tea\n\nmilk"]


def test_pdf(monkeypatch):
    monkeypatch.setattr("cooc.readers.pdf._BYTES_PER_OPENING", 2000)
    pages = [["A rose gar-", "den and", "tea"], [], *([f"page{number}"] for number in range(40))]
    [document] = read(write_pdf("a.pdf", pages))
    assert document.text.startswith("A rose garden and\ntea\n")
    assert document.text.split()[5:] == [f"page{number}" for number in range(40)]


def test_a_pdf_without_text():
    assert "OCR" in error(write_pdf("a.pdf", [[]]))
