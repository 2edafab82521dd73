package preview

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Failure says why Pulumi could not finish a run, whose steps are then not the whole plan.
type Failure struct {
	// Of is what failed: "preview", "update", "refresh" or "destroy". It is empty if the input does not show that.
	Of string
	// Messages are the program's last output, if it has any, and Pulumi's errors. There may be none.
	Messages []Message
}

// TextOf returns messages as they were written.
func TextOf(messages []Message) string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.Text
	}
	return strings.Join(texts, "\n")
}

// colouredYAMLError is how the YAML host begins an error.
const colouredYAMLError = "\x1b[31mError\x1b[0m: "

const quotedURN = `("(?:[^"\\]|\\.)*")`

var (
	// The refusals, as each version of the CLI words them. Text has their lines indented, and a row only the first.
	refusedReplacement = pattern.MustCompile(`unable to replace resource ` + quotedURN +
		`(?:\s+as part of replacing ` + quotedURN + `)?(?:\s+as it is currently marked for protection|\s*$)`)
	refusedDeletion = pattern.MustCompile(`resource ` + quotedURN +
		`\s+(?:cannot be deleted(?:\s+because it is protected|\s*$)|as it is currently marked for protection)`)
	refusedByOldCLI = pattern.MustCompile(`refusing to delete protected resource '(urn:.*)'`)

	// closingError matches what Pulumi adds to any failed run.
	closingError = pattern.MustCompile(`^\s*(?:error: )?(?:preview|update|destroy|refresh) failed\s*$`)
	// programError matches the line with which a language reports the end of a program.
	programError = pattern.MustCompile(`^(?:\x1b\[[0-9;]*m)?(?:[Ee]rror\b|panic: |Traceback |Unhandled exception)`)
	colour       = pattern.MustCompile(`\x1b\[[0-9;]*m|<\{%[a-z0-9 ]+%\}>`)
	// yamlError matches how the YAML host writes an error, or the place of one. It tells the engine of neither.
	yamlError = pattern.MustCompile(`^` + regexp.QuoteMeta(colouredYAMLError) + `|^\s*on \S.*\.(?:ya?ml|json) line \d+`)
)

// judge sets Failure, Warnings, Blocked and CutShort, once the steps are read.
// failed says that the run reports its own failure.
func (p *Preview) judge(messages []Message, failed bool) {
	var reasons []Message
	for _, m := range messages {
		m.Run = p
		switch {
		case m.Severity == Output:
			p.programOutput = append(p.programOutput, m.Text)
		case m.Severity == Warning:
			p.Warnings = append(p.Warnings, m)
		case closingError.MatchString(m.Text):
			failed = true
		case !p.readRefusal(m.Text):
			reasons = append(reasons, m)
		}
	}
	hasOtherReason := reasons != nil || failed && !p.Blocked
	if crash := p.programFailure(hasOtherReason); crash != nil || hasOtherReason {
		p.fail(append(crash, reasons...))
	}
}

func (p *Preview) fail(messages []Message) {
	p.Failure = &Failure{Of: "preview", Messages: messages}
	if p.isReal {
		p.Failure.Of = string(cmp.Or(p.Command, UpdateCommand))
	}
}

// AddFailure records that some of the Loose messages are errors of Pulumi's.
func (p *Preview) AddFailure(messages []Message) {
	if p.Failure == nil {
		p.Failure = &Failure{}
	}
	p.Failure.Messages = append(p.Failure.Messages, messages...)
}

// Exited corrects Failure by Pulumi's exit status, which tells more than its output does.
// standardError has the reason for a failure that the run's own diagnostics lack.
func (p *Preview) Exited(succeeded bool, standardError string) {
	switch {
	case succeeded:
		p.Failure = nil
	case p.Failure == nil && !p.Blocked:
		p.fail(p.programFailure(true))
	}
	if p.Failure != nil && p.Failure.Messages == nil {
		p.Failure.Messages = FailedToStart(standardError).Failure.Messages
	}
}

// FailedToStart returns the run of a preview that Pulumi gave up before it printed a plan.
func FailedToStart(standardError string) *Preview {
	p := newPreview(Bare)
	p.fail(nil)
	if strings.TrimSpace(standardError) != "" {
		m := Message{Severity: Error, Text: standardError, Run: p}
		m.readSubject()
		p.Failure.Messages = []Message{m}
	}
	return p
}

// programFailure returns the program's output from its first error on, if that error ended the run.
// A program that succeeds may write "error" too, so unless the run is known to have failed it takes a second sign.
func (p *Preview) programFailure(failed bool) []Message {
	first := slices.IndexFunc(p.programOutput, programError.MatchString)
	output := p.programOutput[max(first, 0):]
	ended := first >= 0 && (p.registeredNothing || slices.ContainsFunc(output, yamlError.MatchString))
	if !failed && !ended || len(output) == 0 {
		return nil
	}
	return []Message{{Severity: Output, Text: colour.ReplaceAllString(strings.Join(output, "\n"), ""), Run: p}}
}

// readRefusal reports whether a message is Pulumi's refusal to replace or delete a protected resource.
func (p *Preview) readRefusal(message string) bool {
	if match := refusedReplacement.FindStringSubmatch(message); match != nil {
		if match[2] != "" { // Pulumi plans nothing after this one
			p.refusedStep(unquoteURN(match[2]), Replace)
			p.CutShort = true
		}
		step := p.refusedStep(unquoteURN(match[1]), Replace)
		step.Protected, step.PartOf = true, unquoteURN(match[2])
		return true
	}
	if match := refusedDeletion.FindStringSubmatch(message); match != nil {
		p.refusedStep(unquoteURN(match[1]), Delete).Protected = true
		return true
	}
	if match := refusedByOldCLI.FindStringSubmatch(message); match != nil {
		p.refusedStep(snapshot.URN(match[1]), Delete).Protected = true
		p.CutShort = true
		return true
	}
	return false
}

// refusedURNs returns the resources that a message names, if it is a refusal.
func refusedURNs(message string) []snapshot.URN {
	p := newPreview(Digest)
	p.readRefusal(message)
	var urns []snapshot.URN
	for _, step := range p.Steps {
		urns = append(urns, step.URN)
	}
	return urns
}

func unquoteURN(quoted string) snapshot.URN {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		text = strings.Trim(quoted, `"`)
	}
	return snapshot.URN(text)
}

// refusedStep returns the step that a refusal is about. If Pulumi stopped before it showed that step, it adds one.
func (p *Preview) refusedStep(urn snapshot.URN, action Action) *Step {
	p.Blocked = true
	if step := p.Step(urn); step != nil && step.Destructive() {
		return step
	}
	step := &Step{Action: action, URN: urn, Old: bareResource(urn), Withheld: true}
	if action == Replace {
		step.New = step.Old
	}
	p.CutShort = true
	p.add(step)
	return p.Step(urn)
}
