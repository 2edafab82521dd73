package report

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

func replaced(urn snapshot.URN, message string, commands ...suggest.Command) *explain.Cause {
	return &explain.Cause{
		Kind: "fault", URN: urn, Action: preview.Replace, Verdict: explain.Real,
		Message: message, Advice: "Mend it.", Commands: commands,
	}
}

func below(urn snapshot.URN, depth int) explain.Affected {
	return explain.Affected{URN: urn, Action: preview.Replace, Depth: depth}
}

func explanation(causes ...*explain.Cause) Explanation {
	target := suggest.Target{Stack: suggest.Stack{Name: "dev"}}
	assessment := explain.Assess(&preview.Preview{Form: preview.Digest},
		explain.Traced{Causes: causes}, &snapshot.Snapshot{})
	return Explanation{Source: "preview.json", Causes: causes, Target: target, Assessment: assessment}
}

func (e Explanation) asText(t *testing.T) string {
	t.Helper()
	return printed(t, false, func(p *Printer) { p.Explain(e) })
}

func (e Explanation) as(t *testing.T, format func(io.Writer, Explanation) error) string {
	t.Helper()
	var out strings.Builder
	if err := format(&out, e); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOneFaultInThreeResourcesIsOneCause(t *testing.T) {
	fix := suggest.Doctor("fix")
	a, b, c := replaced("a", "it broke", fix), replaced("b", "it broke", fix), replaced("c", "it broke", fix)
	a.Properties = []explain.PropertyChange{{Path: "name", Old: "1", New: "2"}}
	a.Affected = []explain.Affected{below("x", 1), below("y", 2), below("z", 1), below("c", 1)}
	e := explanation(a, b, c)
	wantText(t, e.asText(t), `
preview.json: 6 to replace and 0 to delete, from 1 cause.

1. fault: real, in 3 resources
  replace a
  │   name: 1 => 2
  ├─ replace x
  │  └─ replace y
  └─ replace z
  replace b
  replace c
  Why:     In each case, it broke.
  Way out: Mend it.
           stack-doctor fix --stack dev
`)
	markdown := e.as(t, ExplainMarkdown)
	for _, once := range []string{"from 1 cause", "###", "it broke", "stack-doctor fix", "`replace b`", "`replace c`"} {
		wantCount(t, markdown, once, 1)
	}
	json := e.as(t, ExplainJSON)
	wantCount(t, json, `"kind"`, 3)
	wantCount(t, json, "stack-doctor fix", 3)
	wantCount(t, json, `"c"`, 2) // its own cause, and among those that a affects
}

func TestEachCauseHasItsOwnWayOut(t *testing.T) {
	fix := suggest.Doctor("fix")
	e := explanation(
		replaced("a", "it broke", fix), replaced("b", "it moved"), replaced("c", "it bent", fix),
		replaced("d", "it grew"), replaced("e", "it broke", fix.With("--urn", "e")), replaced("f", "it moved"),
	)
	wantText(t, e.asText(t), `
preview.json: 6 to replace and 0 to delete, from 4 causes.

1. fault: real, in 2 resources
  replace a
  Why:     It broke.
  replace c
  Why:     It bent.
  Way out: Mend it.
           stack-doctor fix --stack dev

2. fault: real, in 2 resources
  replace b
  replace f
  Why:     In each case, it moved.
  Way out: Mend it.

3. fault: real
  replace d
  Why:     It grew.
  Way out: Mend it.

4. fault: real
  replace e
  Why:     It broke.
  Way out: Mend it.
           stack-doctor fix --urn e --stack dev
`)
}

func TestALongTreeStillShowsWhatHoldsData(t *testing.T) {
	cause := replaced("a", "it broke")
	for i := range 100 {
		cause.Affected = append(cause.Affected, below(snapshot.URN(fmt.Sprint("r", i)), 1))
	}
	cause.Affected[99].HoldsData = true
	text := explanation(cause).asText(t)
	wantCount(t, text, "─ replace", mostInTree)
	wantCount(t, text, "and 60 more; --verbose lists them.\n  They include:\n    replace r99 (holds data)\n", 1)
}

func TestManyCausesFitInAComment(t *testing.T) {
	var causes []*explain.Cause
	for i := range 2000 {
		causes = append(causes, replaced(snapshot.URN(fmt.Sprint("r", i)), fmt.Sprint("it has fault ", i)))
	}
	markdown := explanation(causes...).as(t, ExplainMarkdown)
	if len(markdown) > 65536 || !strings.Contains(markdown, "left out for size") {
		t.Errorf("the Markdown has %d bytes, and ends with %q", len(markdown), markdown[len(markdown)-100:])
	}
}
