package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func inUTF16(text []byte, order binary.AppendByteOrder) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune("\uFEFF" + string(text))) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return encoded
}

func gzipped(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	if _, err := writer.Write(data); errors.Join(err, writer.Close()) != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func encodings(t *testing.T, export []byte) map[string][]byte {
	checkpoint := statetest.Checkpoint("organization/shop/dev", export)
	return map[string][]byte{
		"bom":      slices.Concat([]byte("\uFEFF"), export),
		"utf-16le": inUTF16(export, binary.LittleEndian),
		"utf-16be": inUTF16(export, binary.BigEndian),
		"warnings": slices.Concat([]byte("warning: {braces} above\n[WARN] more\n"), export,
			[]byte("warning: a new version {3.278} is out\n")),
		"checkpoint": checkpoint, "gzip": gzipped(t, checkpoint), "zstd": zstd.EncodeTo(nil, checkpoint),
	}
}

func TestEveryEncodingGivesTheSameFindingsAndAPlainExport(t *testing.T) {
	healthy, damaged := shop()
	withoutLines := func(export []byte) string {
		found := findings(t, export)
		return fmt.Sprint(len(found), found[0].Check, found[0].URN, found[0].Path, found[0].Message, *found[0].Fix)
	}
	for name, data := range encodings(t, damaged) {
		same(t, name, withoutLines(data), withoutLines(damaged))
		same(t, name, string(edited(t, data, "fix")), string(healthy))
	}
	for name, data := range statetest.Layouts(damaged) {
		same(t, name, withoutLines(data), withoutLines(damaged))
	}
	for version := 1; version <= 4; version++ {
		old := bytes.Replace(damaged, []byte(`"version": 3`), fmt.Append(nil, `"version": `, version), 1)
		same(t, fmt.Sprint("format ", version), findings(t, old)[0].Message, findings(t, damaged)[0].Message)
		if version < 3 { // too low for these fields
			same(t, "its repair", string(edited(t, old, "fix")), string(healthy))
		}
	}
	bare := `{"stack":"dev","latest":{` +
		`"resources":[{"urn":"urn:pulumi:dev::shop::a:b:C::c","type":"a:b:C","provider":7}]}}`
	converted := strings.Replace(bare, `"stack":"dev","latest"`, `"version":1,"deployment"`, 1) + "\n"
	same(t, "a format 1 checkpoint", string(edited(t, []byte(bare), "fix")), converted)

	preview := read(t, repository, "fixtures", "previews", "lost-names.preview.json")
	for _, data := range [][]byte{
		inUTF16(preview, binary.LittleEndian),
		gzipped(t, preview),
		slices.Concat([]byte("warning: x\n"), preview),
	} {
		pipe(t, data, "explain").exits(1).says("3 to replace")
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	healthy, _ := shop()
	replace := func(old, text string) string { return strings.Replace(string(healthy), old, text, 1) }
	for input, cause := range map[string]string{
		"": "empty", "\r\n": "empty", "hello": "not JSON", "[1]": "not an object", "null": "not an object",
		string(healthy[:400]):                            "truncated",
		string(gzipped(t, healthy)[:90]):                 "truncated or damaged",
		replace(`"custom": false,`, `"custom": false`):   "line 19, column 17: expected ',' or '}'",
		replace("shop-dev", "shop-\xe9"):                 "not UTF-8",
		replace(`"resources"`, `"resource"`):             "would empty the stack",
		replace(`"version": 3`, `"version": "3"`):        `"version"`,
		string(healthy) + string(healthy):                "second JSON document",
		string(healthy) + "}":                            "bracket",
		replace(`"/"`, strings.Repeat("[", 2_000_000)):   "deeper than 1000",
		`{"version":4,"terraform_version":"1.9.0"}`:      "Terraform state",
		`{"steps":[]}`:                                   "stack-doctor explain",
		`{"name":"app"}`:                                 "not a Pulumi state",
		`{"version":3,"deployment":{"resources":{}}}`:    "not an array",
		`{"version":3,"deployment":{},"checkpoint":{}}`:  "both",
		string(inUTF16(healthy, binary.BigEndian)[:101]): "UTF-16",
	} {
		pipe(t, []byte(input), "scan", "--format", "json").refuses("standard input: ", cause)
		pipe(t, []byte(input), "fix", "-o", "-").refuses(cause)
	}
	huge := filepath.Join(t.TempDir(), "huge.json")
	write(t, huge, "")
	if err := os.Truncate(huge, 1<<30+1); err != nil {
		t.Fatal(err)
	}
	run(t, "scan", huge).refuses("1 GiB")
}

func TestNoOutputWouldEmptyAStack(t *testing.T) {
	for _, empty := range []string{
		`{"version":3,"deployment":null}`,
		`{"version":3,"deployment":{"resources":[]}}`,
		`{"version":3,"checkpoint":{"stack":"dev"}}`,
	} {
		pipe(t, []byte(empty), "scan").exits(0).says("no resources")
		pipe(t, []byte(empty), "fix", "-o", "-").refuses("empties a stack")
	}
	healthy, _ := shop()
	pipe(t, healthy, "edit", "forget", "--all", "-o", "-").refuses("empties a stack")
}

func TestWhereTheStateComesFrom(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	run(t, "scan").refuses("no ./state.json", "pulumi stack export")
	write(t, "state.json", damaged)
	write(t, "-odd name.json", healthy)
	run(t, "scan").exits(1).says("state.json: stack shop/dev", "stack-doctor fix --write state.json")
	pipe(t, healthy, "scan").exits(0).says("standard input: stack shop/dev")
	pipe(t, nil, "scan").refuses("empty")
	run(t, "scan", "--", "-odd name.json").exits(0)
	pipe(t, healthy, "scan", "-", "-").exits(2).says("only be read once")
	pipe(t, healthy, "fix", "-", "--write").refuses("needs a regular file")

	devNull, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	runWith(t, devNull, "scan").exits(1).says("state.json")
	pipe(t, []byte("not a state"), "fix", "--write").exits(0)
	same(t, "state.json", string(read(t, "state.json")), string(healthy))
}

func TestUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	_, damaged := shop()
	write(t, "state.json", damaged)
	write(t, "help", damaged)
	for level, code := range map[string]int{"error": 1, "note": 1, "never": 0} {
		run(t, "scan", "help", "--fail-on", level).exits(code)
	}
	warning := filepath.Join(repository, "fixtures", "init-errors", "state.json")
	run(t, "scan", warning).exits(0)
	run(t, "--fail-on=warning", "scan", warning).exits(1)
	run(t, "--version").exits(0).says("stack-doctor ")
	for args, cause := range map[string]string{
		"":                             "name a command",
		"scna":                         "unknown command",
		"edit":                         "needs a verb",
		"edit frob":                    "unknown command",
		"checks nope":                  "unknown check",
		"scan --nope":                  "not defined",
		"scan --format xml":            "one of text",
		"scan --format":                "needs a value",
		"scan --cwd .":                 "needs --stack",
		"fix state.json --write false": "unexpected argument",
		"fix --write -o x":             "not both",
		"fix -o a --output b":          "twice",
		"fix -o=":                      "empty",
		"fix --only nope":              "unknown check",
		"fix --urn worker":             "Did you mean",
		"fix --verify --write":         "needs --stack",
		"fix state.json --stack dev":   "not both",
		"fix --stack a --stack b":      "one --stack",
		"diff state.json":              "missing",
		"explain":                      "needs a preview",
	} {
		run(t, strings.Fields(args)...).refuses(cause)
	}
	same(t, "state.json", string(read(t, "state.json")), string(damaged))
}

func TestTheJSONReport(t *testing.T) {
	_, damaged := shop()
	same(t, "the report", pipe(t, damaged, "scan", "--format", "json").exits(1).stdout, `{"schemaVersion":1,"states":[
  {"source":"standard input","stack":"dev","project":"shop","findings":[
    {"check":"autoname-missing","severity":"error",`+
		`"urn":"urn:pulumi:dev::shop::aws:iam/role:Role::worker","path":"inputs.name","line":38,`+
		`"message":"inputs.name is missing, and the object is named \"worker-1a2b3c4\" `+
		`(evidence: catalog, state (healthy resources of this type), shape); 1 dependent may be replaced too",`+
		`"fix":{"description":"copy the name from the outputs into inputs.name","safety":"safe"}}]}
],"summary":{"states":1,"resources":4,"errors":1,"warnings":0,"notes":0,"ignored":0,"unreadable":0}}
`)
}
