package tfconfig

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parseFile(name, text string) *file {
	return inMemory(map[string][]byte{name: []byte(text)}).parse(name, false)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "\na = \"café\"\n"
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16,
		"stray byte in a comment": "# caf\xe9" + text,
	} {
		f := parseFile("main.tf", saved)
		if len(f.problems) > 0 {
			t.Fatalf("%s: %v", name, f.problems)
		}
		expr := f.body.Attributes["a"].Expr
		if got := literalText(expr); got != "café" || f.editable != (saved != utf16) {
			t.Errorf("%s: got %q, editable %v", name, got, f.editable)
		}
		if got := string(expr.Range().SliceBytes([]byte(saved))); f.editable && got != `"café"` {
			t.Errorf("%s: the range holds %q", name, got)
		}
	}
}

func TestStrayByteInAValueIsAnError(t *testing.T) {
	for name, text := range map[string]string{
		"string.tf":    "# \xe9\n\na = \"caf\xe9\"\n",
		"heredoc.tf":   "a = <<E\nb\ncaf\xe9\nE\n",
		"main.tf.json": "{\n  \"//\": \"\xe9\",\n  \"locals\": {\"a\": \"caf\xe9\"}}",
	} {
		problems := parseFile(name, text).problems
		if len(problems) != 1 || problems[0].Line != 3 || !strings.Contains(problems[0].Message, "UTF-8") {
			t.Errorf("%s: got %v", name, problems)
		}
	}
}
