package report

import (
	"io"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// ExplainSARIF writes a result for each cause. It is an error if the cause fails the gate.
// fallback is the file for a cause whose place in the program is not known.
func ExplainSARIF(out io.Writer, e Explanation, fallback, version string) error {
	run := newSARIFRun(version)
	if e.Gate.Result == gate.Unknown {
		run.fail(strings.Join(append(e.Gate.Reasons, e.Errors...), "\n"))
	}
	changes := map[snapshot.URN]gate.Change{}
	for _, c := range e.Gate.Changes {
		c.Fails = c.Fails || changes[c.URN].Fails
		changes[c.URN] = c
	}
	for _, cause := range e.allCauses() {
		rule := sarifRule{ID: cause.Kind, Short: sarifText{"Pulumi: " + cause.Kind}}
		rule.Full = sarifText{"A cause of a replacement, a deletion or a message in a run of Pulumi."}
		rule.Help = sarifText{"`stack-doctor explain` prints the way out."}
		rule.Defaults.Level = "warning"
		run.addRule(rule)

		file, line := sourceOf(changes[cause.URN].Position, e.Target.Stack.Dir)
		if file == "" {
			file, line = fallback, 1
		}
		run.add(sarifFinding{
			rule: cause.Kind, level: levelOf(cause, changes), message: e.sarifMessageOf(cause),
			uri: sarifURI(file), line: line, identity: []string{"explain", cause.Kind, string(cause.URN)},
		})
	}
	return run.writeTo(out)
}

func levelOf(cause *explain.Cause, changes map[snapshot.URN]gate.Change) string {
	if cause.Severity != 0 {
		return cause.Severity.String()
	}
	fails := len(cause.Hazards) > 0 || changes[cause.URN].Fails
	for _, affected := range cause.Affected {
		fails = fails || changes[affected.URN].Fails
	}
	if fails {
		return "error"
	}
	return "warning"
}

func (e Explanation) sarifMessageOf(cause *explain.Cause) string {
	message := sentence(cause.Message)
	if cause.URN != "" {
		message = actionOn(cause) + marks(cause.RisksOwnData, cause.Protected) + ": " + message
	}
	var affected []string
	for _, a := range cause.Affected {
		affected = append(affected, a.URN.Name()+marks(a.HoldsData, a.Protected))
	}
	if affected != nil {
		message += " It also replaces or deletes " + words.Some(affected, mostItems) + "."
	}
	return message + " " + e.Target.Stack.Prose(adviceWithHazards(cause))
}

// sourceOf reads a position such as project:///index.ts#12,5. One outside the project is in an SDK, and gives "".
func sourceOf(position, projectDir string) (file string, line int) {
	rest, isInProject := strings.CutPrefix(position, "project:///")
	file, place, _ := strings.Cut(rest, "#")
	number, _, _ := strings.Cut(place, ",")
	line, err := strconv.Atoi(number)
	if !isInProject || err != nil || line < 1 || !filepath.IsLocal(file) || strings.Contains(file, "node_modules/") {
		return "", 0
	}
	return path.Join(filepath.ToSlash(projectDir), file), line
}
