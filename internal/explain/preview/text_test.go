package preview

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// disguises are what happens to a text on its way from Pulumi to explain.
func disguises() map[string]func(string) string {
	random := rand.New(rand.NewPCG(1, 1))
	byLine := func(change func(string) string) func(string) string {
		return func(text string) string { return eachLine(text, change) }
	}
	return map[string]func(string) string{
		"nothing": func(text string) string { return text },
		"a CI log": func(text string) string {
			const before = "##[group]Run make\n{\"level\":\"info\",\"steps\":[{\"name\":\"a\"}]}\nerror: no cache\n"
			const after = "Post job cleanup.\nerror: no such remote\n"
			return prefixed("2026-03-01T10:00:00.1234567Z \x1b[0m", strings.ReplaceAll(before+text+after, "\n", "\r\n"))
		},
		"an unknown prefix": func(text string) string {
			n := 0
			return eachLine(text, func(line string) string { n++; return fmt.Sprintf("infra:plan (%d) %s", n, line) })
		},
		"a comment": func(text string) string {
			return "#### :tropical_drink: `preview` on shop/dev\n" +
				"<details>\n<summary>Pulumi report</summary>\n\n<pre>\n" +
				html.EscapeString(text) + "</pre>\n</details>\n"
		},
		"marks in the first column": func(text string) string {
			moved := regexp.MustCompile(`(?m)^( +)([-+~])`).ReplaceAllString(text, "$2$1")
			return "```diff\n" + strings.ReplaceAll(moved, "\n~", "\n!") + "```\n"
		},
		"a chat": strings.NewReplacer(">", "&gt;", "<", "&lt;", "  ", "\u00a0 ",
			"helm.sh/v3:Release", "<http://helm.sh/v3:Release|helm.sh/v3:Release>").Replace,
		"a quotation":    byLine(func(line string) string { return "> " + line }),
		"no indentation": byLine(strings.TrimSpace),
		"uneven indentation": byLine(func(line string) string {
			return strings.Repeat(" ", random.IntN(9)) + strings.TrimSpace(line)
		}),
		"squeezed spaces": byLine(func(line string) string { return strings.Join(strings.Fields(line), " ") }),
		"double spacing":  byLine(func(line string) string { return line + "\n" }),
		"prose": byLine(func(line string) string {
			return line + "\nWhy would it replace this: (I did not update it)?\n- we never delete"
		}),
	}
}

func TestEachFormIsReadInEachDisguise(t *testing.T) {
	const want = "replace lab:index:Group$kubernetes:helm.sh/v3:Release::web; update aws:s3/bucket:Bucket::logs; " +
		"delete aws:iam/role:Role::old"
	state := stateOf(t, "lab:index:Group::group", "lab:index:Group$kubernetes:helm.sh/v3:Release::web",
		"aws:s3/bucket:Bucket::logs", "aws:iam/role:Role::old")
	for form, text := range map[Form]string{Diff: diffText, Progress: progressText, Table: tableText} {
		for name, disguise := range disguises() {
			t.Run(string(form)+" in "+name, func(t *testing.T) {
				p := read(t, disguise(text), state)
				if got := outline(p); got != want {
					t.Fatalf("got %s\nwant %s\nfrom\n%s", got, want, disguise(text))
				}
				same(t, "the run", fmt.Sprint(p.Form, " ", p.Command, " ", p.Stack, counts(p)),
					string(form)+" update acme/dev&{1 1}")
				if form == Diff {
					same(t, "the changes", changesOf(p.Steps[0]), `name: "web-1a2b" > ?; values.replicas:  > 2`)
				} else {
					same(t, "the keys", fmt.Sprint(p.Steps[0].Diffs), "[name values]")
				}
			})
		}
	}
}

// A text that is cut at either end must not pass for a plan that replaces and deletes nothing.
func TestNoPartOfADestructiveTextIsHarmless(t *testing.T) {
	for _, text := range []string{diffText, progressText, tableText} {
		for cut := range len(text) {
			for _, part := range []string{text[:cut], text[cut:]} {
				p, err := tryRead(part, nil)
				if err == nil && p.urgency() == 0 {
					t.Fatalf("this passes as harmless:\n%s", part)
				}
			}
		}
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a name with verbs", " -  a:b:C please create me delete", "delete ?a:b:C::please create me"},
		{"a note with verbs", " ~  a:b:C x update\n ~  a:b:C x update about to delete", "update ?a:b:C::x"},
		{"the note of a resource that stays", "    a:b:C x  going to delete\n    a:b:C y  delete it", ""},
		{"an update", " ++ a:b:C x created replacement (2s)\n -  a:b:C y deleting[retain] (0.5s)",
			"replace ?a:b:C::x; delete ?a:b:C::y"},
		{"an old CLI's replacement", " ++  └─ a:b:C  x  replace  [diff: ~name]", "replace ?a:b:C::x"},
		{"a half alone", " -- a:b:C x delete original\n -- a:b:C x replace", "leftover ?a:b:C::x"},
		{"a half under an old name", " ++ a:b:C y create replacement\n +- a:b:C y replace\n -- a:b:C x delete original",
			"replace ?a:b:C::y"},
		{"a move", " +  a:b:C x create\n -  a:b:C x delete", "create ?*$a:b:C::x; delete ?a:b:C::x"},
		{"URNs", " -  " + inDev + "a:b/c:C::x y deleted (1s)", "delete a:b/c:C::x y"},
		{"a narrow terminal", " +-  ├─ a:b:C  x  repl\n -   └─ a:b:C  y", "replace ?a:b:C::x; delete ?a:b:C::y"},
		{"another code page", " +-  Γö£ΓöÇ a:b:C  x  replace", "replace ?a:b:C::x"},
		{"reads and imports", " >  a:b:C x read\n =  a:b:C y import\n <  a:b:C z discard", ""},
		{"a list in prose", " +  a:b:C x create\n- the bucket deleted\n- see http://a/b to delete", "create ?a:b:C::x"},
		{"outputs", " +  a:b:C x create\nOutputs:\n  - a:b   : \"x delete\"", "create ?a:b:C::x"},
	} {
		p := read(t, "Updating (dev):\n"+c.text, nil)
		same(t, c.name, outline(p), strings.TrimPrefix(c.want+"; no summary", "; "))
	}
}

func TestAComponentsTypeMayBeOneWord(t *testing.T) {
	p := read(t, " -  network main delete\nResources:\n    - 1 to delete\n    1 unchanged", nil)
	same(t, "the run", outline(p), "delete ?network::main")
}

func TestTheKeysOfARow(t *testing.T) {
	for note, want := range map[string]string{
		"[diff: +a,b-c~protect,provider,taint]; 1 warning": "[a b c protect provider taint]",
		"[diff: ~name,met": "[name]", "[diff: ]": "[]", "1 warning": "[]",
	} {
		same(t, note, fmt.Sprint(read(t, " +- a:b:C x replace "+note, nil).Steps[0].Diffs), want)
	}
}

func TestTheOrderOfAReplacement(t *testing.T) {
	rows := map[rune]string{
		'c': " ++ a:b:C x create replacement\n", 'r': " +- a:b:C x replace\n", 'd': " -- a:b:C x delete original\n",
	}
	for sequence, want := range map[string]Order{
		"crd": CreatesFirst, "dcrd": CreatesFirst, "cr": CreatesFirst, "cd": CreatesFirst,
		"drc": DeletesFirst, "rc": DeletesFirst, "dc": DeletesFirst, "r": UnknownOrder, "c": UnknownOrder,
		"rd": UnknownOrder,
	} {
		text := ""
		for _, op := range sequence {
			text += rows[op]
		}
		same(t, sequence, read(t, text, nil).Steps[0].Order, want)
	}
}

func TestOnlyARefreshFindsThatAnObjectIsGone(t *testing.T) {
	const begins, ends, deletes = " ~  a:b:C x refreshing\n", " ~  a:b:C x refresh\n", " -  a:b:C x delete\n"
	for text, want := range map[string]bool{
		"Previewing refresh (dev):\n" + deletes:         true,
		begins + deletes:                                true,
		"Previewing update (dev):\n" + begins + deletes: false,
		begins + ends + deletes:                         false,
		deletes:                                         false,
	} {
		same(t, text, read(t, text, nil).Steps[0].Refreshed, want)
	}
}

func TestSummaries(t *testing.T) {
	const table = "     Type                 Name      Plan\n     pulumi:pulumi:Stack  shop-dev  "
	for text, want := range map[string]string{
		"Resources:\n    5 unchanged":                                   "&{0 0}",
		"Resources: 5 unchanged":                                        "&{0 0}",
		"Resources:\n    - 2 deleted\n    +-1 replaced\n\nDuration: 3s": "&{1 2}",
		"Resources: 5 unchanged\nother:plan:  +-3 to replace":           "&{3 0}",
		"+-3 to replace":                                                "&{3 0}",
		" +  a:b:C x create\nResources:\n    + 1 to create":             "&{0 0}",
		"Resources:\n    + 1 to create":                                 "<nil>",
		"    + 1 to create\n    4 unchanged":                            "<nil>",
		table + "\n\nResources:\n    5 unchanged":                       "&{0 0}",
		table + "running.\n\nResources:\n    5 unchanged":               "<nil>",
	} {
		same(t, text, counts(read(t, text, nil)), want)
	}
}

func TestATableIsReadFromItsLastPicture(t *testing.T) {
	const picture = "     Type                 Name      Plan\n     pulumi:pulumi:Stack  shop-dev  running..\n" +
		" ~   └─ aws:s3:Bucket     logs      refreshing\n\nResources:\n    1 unchanged\n"
	log, err := Parse([]byte(strings.Replace(tableText, "\n\n", "\n"+picture+picture, 1)))
	if err != nil || len(log) != 1 {
		t.Fatalf("got %d runs and %v", len(log), err)
	}
	same(t, "the run", outline(log[0]), outline(read(t, tableText, nil)))
}

func TestADiffAddsToATable(t *testing.T) {
	_, blocks, _ := strings.Cut(diffText, "\n")
	blocks, _, _ = strings.Cut(blocks, "    ~ aws:s3")
	p := read(t, tableText+"Do you want to perform this update? details\n"+blocks, nil)
	same(t, "the run", outline(p),
		"replace lab:index:Group$kubernetes:helm.sh/v3:Release::web; "+
			"update ?aws:s3:Bucket::logs; delete ?aws:iam:Role::old")
	same(t, "the form", p.Form, Diff)
	same(t, "the changes", len(p.Steps[0].Changes), 2)
}

func TestFailures(t *testing.T) {
	const (
		start   = "Previewing update (dev):\n"
		root    = "    pulumi:pulumi:Stack shop-dev  "
		summary = "Resources:\n    3 unchanged\n"
		refusal = "error: unable to replace resource \"" + inDev + "a:b/c:C::x\"\n"
		reason  = "as it is currently marked for protection. To unprotect the resource, remove the `protect` flag\n"
		closing = "error: preview failed\n"
	)
	for _, c := range []struct{ name, text, want, message string }{
		{"an error", start + "error: no credentials\n  see the manual\n\nafter\n" + closing,
			"failed; no summary", "error: no credentials\nsee the manual"},
		{"an error after the summary", start + summary + "error: it broke\n", "failed", "error: it broke"},
		{"an error in a row", " ~  a:b:C x **updating failed** error: denied\n", "update ?a:b:C::x; failed; no summary",
			"error: denied"},
		{"a count of errors", root + "1 error\n" + summary, "failed", ""},
		{"a policy", start + "Policies:\n    - [mandatory]  no-public  (a:b:C: x)\n", "failed; no summary",
			"- [mandatory]  no-public  (a:b:C: x)"},
		{"a YAML program", start + "Error: not found\n\n  on Pulumi.yaml line 7:\n" + summary, "failed",
			"Error: not found\non Pulumi.yaml line 7:"},
		{"a YAML program, by its colours", start + colouredYAMLError + "not found\n" + summary, "failed",
			"Error: not found"},
		{"a program that only logs", root + "1 message\nDiagnostics:\n    error: will retry\n" + summary, "", ""},
		{"a flag that expects no changes",
			start + summary + "error: no changes were expected but some were proposed", "", ""},
		{"a refusal", start + " +- a:b:C x replace\nDiagnostics:\n  a:b:C (x):\n" + refusal + reason + closing +
			"error: Command failed with exit code 255.\n", "replace a:b/c:C::x; blocked; no summary", ""},
		{"a refusal with blanks in it", start + refusal + "\n" + reason, "replace a:b/c:C::x; blocked; no summary", ""},
		{"a refusal in a row", " +- a:b:C x **replacing failed** [diff: ~a]; " + refusal,
			"replace a:b/c:C::x; blocked; no summary", ""},
		{"a refusal and more", start + refusal + reason + "error: also this\n" + closing,
			"replace a:b/c:C::x; blocked; failed; no summary", "error: also this"},
	} {
		p := read(t, c.text, nil)
		same(t, c.name, outline(p), c.want)
		if p.Failure != nil {
			same(t, c.name, TextOf(p.Failure.Messages), c.message)
		}
	}
}

func TestADiffIsReadWithoutItsLineBreaks(t *testing.T) {
	const flat = "Resources:\n    52 unchanged\ntoday: ```+-a:b/c:C: (replace) [id=1] " +
		`[urn=urn:pulumi:dev::shop::a:b/c:C::x] ~ size: 1 => 2 ~ tags: { + note: "a ~ b: c" } ` +
		"- a:b/c:C: (delete) [urn=urn:pulumi:dev::shop::a:b/c:C::y]```"
	p := read(t, flat, nil)
	same(t, "the steps", outline(p), "replace a:b/c:C::x; delete a:b/c:C::y")
	same(t, "the changes", changesOf(p.Steps[0]), `size: 1 > 2; tags.note:  > "a ~ b: c"`)
}

func TestACommandThatFailsBeforeItsHeadingFailsTheLog(t *testing.T) {
	const clean = "Previewing update (dev):\n    pulumi:pulumi:Stack shop-dev\nResources:\n    3 unchanged\n"
	for after, want := range map[string]bool{
		"$ pulumi preview --stack prod\nerror: the stack is currently locked\n":         true,
		"##[group]Run pulumi up --yes\nenv:\n  A: b\nerror: getting secrets manager\n":  true,
		"$ git push\nerror: no such remote\n":                                           false,
		"$ pulumi up\nerror: --yes must be passed in to proceed when non-interactive\n": false,
	} {
		same(t, after, read(t, clean+after, nil).Failure != nil, want)
	}
}

func TestABinaryFileIsNoRun(t *testing.T) {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(data) // it cannot fail
	if log, err := Parse(data); err == nil {
		t.Errorf("random bytes are read as %d runs", len(log))
	}
	const run = "\nPreviewing update (dev):\n -  aws:s3:Bucket logs delete\n"
	if _, err := Parse(append(data[:1000], run...)); err != nil {
		t.Errorf("a run after binary output is not read: %v", err)
	}
}
