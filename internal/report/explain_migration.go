package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// ExplainMigration writes the migration file that makes the state match a refactor. All else is in comments.
func ExplainMigration(out io.Writer, e Explanation) error {
	m := explain.PlanMigration(e.allCauses())
	var y yamlFile
	y.comment("From " + e.Source + ": " + e.totals(e.groups()) + ".")
	switch {
	case e.Outcome == explain.Failed:
		m.Steps = nil
		y.comment("A failed preview does not show all deletes and creates, so this file has no steps.")
	case m.Steps == nil:
		y.comment("The preview shows no rename that is certain and that an edit can make, so this file has no steps.")
	default:
		y.comment("These steps give resources the URNs that the program now has. They name this stack only. " +
			"Read them, apply them with `stack-doctor migrate`, and then run explain again.")
	}
	for _, text := range append(m.Open, e.Notes...) {
		y.line("#")
		y.comment(e.Target.Stack.Prose(text))
	}
	y.line("version: 1")
	y.line("steps:")
	for _, step := range m.Steps {
		y.step(step)
	}
	_, err := io.WriteString(out, y.text.String())
	return err
}

// A yamlFile is YAML in which users' text stays text.
type yamlFile struct{ text strings.Builder }

func (y *yamlFile) line(text string) { y.text.WriteString(text + "\n") }

// comment escapes every character that YAML takes for the end of a line.
func (y *yamlFile) comment(text string) {
	for _, line := range Wrap("", text, Width) {
		y.line("# " + words.Plain(line))
	}
}

// yamlString returns a double-quoted scalar. The escapes of both functions are YAML's too.
func yamlString(text string) string { return words.Plain(strconv.Quote(text)) }

func (y *yamlFile) step(step explain.Edit) {
	y.line("  - " + step.Verb + ":")
	if len(step.URNs) > 0 {
		urns := make([]string, len(step.URNs))
		for i, urn := range step.URNs {
			urns[i] = string(urn)
		}
		y.option(explain.EditOption{Name: "urn", Values: urns})
	}
	for _, option := range step.Options {
		y.option(option)
	}
}

func (y *yamlFile) option(option explain.EditOption) {
	key := "      " + option.Name + ":"
	switch len(option.Values) {
	case 0:
		y.line(key + " true")
	case 1:
		y.line(key + " " + yamlString(option.Values[0]))
	default:
		y.line(key)
		for _, value := range option.Values {
			y.line("        - " + yamlString(value))
		}
	}
}
