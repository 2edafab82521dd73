package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// replacing returns the step of a change to a resource's path.
func replacing(s *statetest.State, r *statetest.Resource) object {
	planned := s.Copy(r)
	planned.Inputs["path"] = "/other"
	return replaceStep(r, planned, "path")
}

// gateSteps returns one step of each kind that the gate tells apart.
func gateSteps() map[string]object {
	s := statetest.New("dev")
	bucket := func(name string) *statetest.Resource {
		return s.Custom(statetest.Bucket, name, name, object{"path": "/"}, nil)
	}
	guarded, lost, kept, moved := s.Role(s.Root(), "guarded"), s.Role(s.Root(), "lost"), bucket("kept"), bucket("moved")
	guarded.Protect, kept.RetainOnDelete, moved.RetainOnDelete = true, true, true
	renamed := s.Copy(lost)
	renamed.Inputs["name"] = "lost-fffffff"
	statetest.LoseName(lost)
	return map[string]object{
		"role": replacing(s, s.Role(s.Root(), "role")), "bucket": replacing(s, bucket("bucket")),
		"deleted": deleteStep(bucket("deleted")), "guarded": replacing(s, guarded),
		"kept": deleteStep(kept), "moved": replacing(s, moved), "lost": replaceStep(lost, renamed, "name"),
	}
}

func TestWhatFailsTheGate(t *testing.T) {
	t.Chdir(t.TempDir())
	steps := gateSteps()
	for rules, failing := range map[string]string{
		"any":         "role bucket deleted guarded kept moved lost",
		"data":        "bucket deleted guarded moved",
		"damage":      "lost",
		"data damage": "bucket deleted guarded moved lost",
		"never":       "",
	} {
		args := []string{"explain"}
		for rule := range strings.FieldsSeq(rules) {
			args = append(args, "--fail-on", rule)
		}
		for name, step := range steps {
			same(t, name+" fails "+rules, pipe(t, previewOf(step), args...).code == 1, strings.Contains(failing, name))
		}
		cut := previewOf(steps["role"])
		pipe(t, cut[:len(cut)-30], args...).exits(2)
		failed := object{"steps": []object{}, "diagnostics": []object{{"severity": "error", "message": "no such name"}}}
		pipe(t, statetest.Encode(failed), args...).exits(2)
	}
	pipe(t, previewOf(), "explain", "--fail-on", "never", "--fail-on", "data").refuses("no other")
}

func TestTheConfigurationTunesTheGate(t *testing.T) {
	t.Chdir(t.TempDir())
	steps := gateSteps()
	day := func(offset int) string { return time.Now().UTC().AddDate(0, 0, offset).Format(time.DateOnly) }
	for _, c := range []struct {
		config, step string
		code         int
		says         string
	}{
		{"allow: [{urn: '*::bucket', reason: empty}]", "bucket", 0, `holds: "empty"`},
		{"allow: [{urn: '*::bucket', reason: empty}]", "deleted", 1, `deletes "deleted" (holds data)`},
		{"allow: [{urn: '*::bucket', reason: r, expires: " + day(1) + "}]", "bucket", 0, "holds until " + day(1)},
		{"allow: [{urn: '*::bucket', reason: r, expires: " + day(-1) + "}]", "bucket", 1, "has expired"},
		{"allow: [{urn: '*', reason: r, expires: 2020-01-01}, {urn: '*', reason: r}]", "bucket", 0, "holds"},
		{"allow: [{urn: '*'}]", "bucket", 2, "needs a urn and a reason"},
		{"allow: [{urn: '*', reason: r, expires: soon}]", "bucket", 2, "expires takes a day"},
		{"holdsData: {add: ['aws:iam/*']}", "role", 1, `replaces "role" (holds data)`},
		{"holdsData: {remove: ['aws:s3/*']}", "bucket", 0, `no data: "bucket"`},
		{"holdsData: {add: ['aws:iam:Role']}", "role", 1, "fails"},
		{"allow: [{urn: bucket, reason: r}]", "bucket", 2, `write "*::bucket"`},
		{"holdsData: {add: ['aws:s3/bucket:*'], remove: ['aws:*']}", "bucket", 1, "fails"},
		{"holdsData: {remove: ['*']}", "guarded", 1, `"guarded" (protected)`},
	} {
		write(t, ".stack-doctor.yaml", "version: 1\n"+c.config)
		pipe(t, previewOf(steps[c.step]), "explain", "--fail-on", "data").exits(c.code).says(c.says)
	}
}

func TestTheGateInEachFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	steps := gateSteps()
	plan := previewOf(steps["role"], steps["guarded"], steps["kept"], steps["bucket"])
	as := func(format string) result {
		return pipe(t, plan, "explain", "--fail-on", "data", "--format", format).exits(1)
	}
	var changes []string
	for _, c := range decode[struct {
		Resources []struct {
			URN, Operation                 string
			HoldsData, Protected, Retained bool
		}
	}](as("json")).Resources {
		changes = append(changes,
			fmt.Sprint(c.Operation, " ", c.URN[strings.LastIndex(c.URN, ":")+1:], " ",
				c.HoldsData, c.Protected, c.Retained))
	}
	same(t, "the changes", strings.Join(changes, "; "),
		"delete kept true false true; replace bucket true false false; "+
			"replace guarded false true false; replace role false false false")

	sarif := as("sarif").stdout
	same(t, "errors", strings.Count(sarif, `"level": "error"`), 2)
	same(t, "fingerprints", strings.Count(sarif, `"primaryLocationLineHash"`), 4)

	comment := as("markdown").says("```mermaid", "<details>").stdout
	if !strings.HasPrefix(comment, "## stack-doctor: this update fails the gate") ||
		strings.Index(comment, "| `bucket` |") > strings.Index(comment, "| `role` |") {
		t.Errorf("the verdict and the data do not come first:\n%s", comment)
	}
}

func TestANameStaysTextInAComment(t *testing.T) {
	const name = "x\"]-->n9[\"<img src=x> @team [a](b) ``` | #1"
	s := statetest.New("dev")
	r := s.Custom(statetest.Bucket, name, "id", object{"path": "/"}, nil)
	comment := pipe(t, previewOf(replacing(s, r)), "explain", "--fail-on", "data", "--format", "markdown").stdout
	before, rest, _ := strings.Cut(comment, "```mermaid\n")
	graph, after, _ := strings.Cut(rest, "\n```\n")
	if strings.Count(graph, "-->") != 1 || strings.ContainsAny(graph, "`@") || strings.Contains(graph, "<img") {
		t.Errorf("the name acts on the graph:\n%s", graph)
	}
	for line := range strings.Lines(before + after) {
		if text := outsideCodeSpans(line); strings.Contains(text, "@team") || strings.Contains(text, "<img") {
			t.Errorf("the name is outside a code span in %s", line)
		}
	}
}

// outsideCodeSpans pairs runs of backticks as CommonMark does.
func outsideCodeSpans(line string) string {
	var outside strings.Builder
	open := 0
	for line != "" {
		ticks := len(line) - len(strings.TrimLeft(line, "`"))
		switch {
		case ticks > 0 && open == 0:
			open = ticks
		case ticks > 0 && ticks == open:
			open = 0
		case open == 0:
			outside.WriteByte(line[0])
		}
		line = line[max(ticks, 1):]
	}
	return outside.String()
}
