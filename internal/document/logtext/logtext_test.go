package logtext

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

const output = "Previewing update (dev):\n\n    +-a:b:C: (replace)\n      ~ name: \"a | b\" => \"<br> &amp; `c`\"\n"

func withPrefix(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + line)
	}
	return out.String()
}

func TestPrefixesComeOff(t *testing.T) {
	for name, prefix := range map[string]string{
		"none":             "",
		"GitHub Actions":   "2026-03-01T10:00:00.1234567Z ",
		"gh run view":      "deploy (dev)\tRun pulumi\t2026-03-01T10:00:00.1234567Z ",
		"Azure Pipelines":  "2026-03-01T10:00:00.1234567Z ##[error]",
		"GitLab":           "2026-03-01T10:00:00.123456Z 01O ",
		"GitLab's section": "section_start:1700000000:step_script\r\x1b[0K",
		"Jenkins":          "[2026-03-01T10:00:00.123Z] ",
		"Jenkins's clock":  "10:00:00 ",
		"Jenkins's note":   "\x1b[8mha:////4AbC=\x1b[0m",
		"Buildkite":        "\x1b_bk;t=1700000000000\a",
		"TeamCity":         "[10:00:00]i:\t [Step 2/3] ",
		"docker compose":   "\x1b[36minfra-1  |\x1b[0m ",
		"docker build":     "#12 3.456 ",
		"Cloud Build":      `Step #1 - "preview": `,
		"kubectl":          "[pod/deploy-x/pulumi] 2026-03-01T10:00:00.123456789+01:00 ",
		"a logger":         "2026/03/01 10:00:00 [INFO] ",
	} {
		text := withPrefix(prefix, output)
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := Render(text).Unlog(); got != output {
				t.Errorf("%s: Unlog gives %q", name, got)
			}
			if got := Render(text).Clean(); got != output {
				t.Errorf("%s: Clean gives %q", name, got)
			}
		}
	}
}

func TestClean(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"colours", "\x1b[38;5;13m\x1b[1mResources:\x1b[0m", "Resources:"},
		{"colours without their escape", "[38;5;13m[1mResources:[0m \ufffd[31mx␛[0m [0]: 1", "Resources: x [0]: 1"},
		{"colours within JSON", `"\u001b[31mError\u001b[0m"`, `"\u001b[31mError\u001b[0m"`},
		{"raw colours", "<{%fg 1%}>1 errored<{%reset%}>", "1 errored"},
		{"a title and a link", "\x1b]0;title\ago \x1b]8;;http://x\x1b\\there\x1b]8;;\x1b\\", "go there"},
		{"a spinner", "working |\rworking /\r\x1b[Kdone\nnext", "done\nnext"},
		{"a redrawn table", "top\na 1\r\nb 1\r\nc 1\r\n\r\x1b[3Aa 2\x1b[K\r\nb 2\r\n\x1b[K\r\n", "top\na 2\nb 2"},
		{"a cursor that goes too far", "a\nb\x1b[99999999999999999999Ac\x1b[9Bd", "c\nd"},
		{"an unfinished sequence", "a\x1b[38;5\nb\x1b]0;title\nc\x1b", "a\nb\nc"},
		{"carriage returns alone", "a\rb\r", "a\nb"},
		{"jobs side by side", "a-1 | one\nb-1 | eins\na-1 | two\nb-1 | zwei", "one\ntwo\neins\nzwei"},
		{"a fence", "see:\n```diff\n+ a\n```", "see:\n\n+ a"},
		{"a fence in a line", "```+ a\n- b```\n`~ c`", "+ a\n- b\n~ c"},
		{"HTML",
			"<details><summary>Plan</summary>\n<pre>~ a: &quot;x&quot; =&gt; output&lt;string&gt;\n</pre></details>",
			"Plan\n~ a: \"x\" => output<string>"},
		{"coloured HTML", `<pre><span style="color:#0f0">+ a</span>: <null></pre>`, "+ a: <null>"},
		{"an ampersand that is no entity", "a?b=1&copy=2", "a?b=1&copy=2"},
		{"quote marks", "> > a\n&gt;   b\n>", "a\n  b"},
		{"odd spaces", "\u00a0\u00a0a\u200b:\u202f1", "  a: 1"},
		{"curly quotes", "a: “x”\nb: \"“x”\"", "a: \"x\"\nb: \"“x”\""},
		{"a chat's link", "kubernetes:<http://helm.sh/v3:Release|helm.sh/v3:Release> <https://a.example/b>",
			"kubernetes:helm.sh/v3:Release https://a.example/b"},
		{"a link in Markdown", "kubernetes:[helm.sh/v3:Release](http://helm.sh/v3:Release)",
			"kubernetes:helm.sh/v3:Release"},
	} {
		if got := strings.TrimRight(Render(c.text).Clean(), "\n"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALongLogScrollsWithoutLoss(t *testing.T) {
	want := strings.Repeat("line\n", 5*screenHeight)
	if got := Render(strings.ReplaceAll(want, "\n", "\r\n")).Unlog(); got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func TestALongLogKeepsItsJobsApartAcrossParts(t *testing.T) {
	const count = smallestPart / 4
	want := strings.Repeat("one\n", count) + strings.Repeat("eins\n", count)
	if got := Render(strings.Repeat("a-1 | one\nb-1 | eins\n", count)).Clean(); got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func TestPrefixesAreLearned(t *testing.T) {
	const text = "web:plan L9: START\nnet:plan L9: START\nother\nweb:plan L10:   a\nnet:plan L10:   b\nweb:plan L11:\n"
	const want = "START\n  a\n\nSTART\n  b\nother\n"
	if got := TrimLearned(text, pattern.MustCompile(`START`)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
