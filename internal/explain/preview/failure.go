package preview

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Failure says why Pulumi could not finish a run, whose steps are then not the whole plan.
type Failure struct {
	// Messages are as Pulumi and the program wrote them, so they may hold secrets. There may be none.
	Messages []string
}

// A diagnostic is a message of Pulumi's, or a line that the program wrote to standard error.
type diagnostic struct {
	isError bool // Pulumi itself counts it as one
	text    string
}

// colouredYAMLError is how the YAML host begins an error.
const colouredYAMLError = "\x1b[31mError\x1b[0m: "

const quotedURN = `("(?:[^"\\]|\\.)*")`

var (
	// The refusals, as each version of the CLI words them. Text has their lines indented, and a row only the first.
	refusedReplacement = regexp.MustCompile(`unable to replace resource ` + quotedURN +
		`(?:\s+as part of replacing ` + quotedURN + `)?(?:\s+as it is currently marked for protection|\s*$)`)
	refusedDeletion = regexp.MustCompile(`resource ` + quotedURN +
		`\s+(?:cannot be deleted(?:\s+because it is protected|\s*$)|as it is currently marked for protection)`)
	refusedByOldCLI = regexp.MustCompile(`refusing to delete protected resource '(urn:.*)'`)

	// closingError matches what Pulumi adds to any failed run.
	closingError = regexp.MustCompile(`^\s*(?:error: )?(?:preview|update|destroy|refresh) failed\s*$`)
	// programError matches the line with which a language reports the end of a program.
	programError = regexp.MustCompile(`^(?:\x1b\[[0-9;]*m)?(?:[Ee]rror\b|panic: |Traceback |Unhandled exception)`)
	colour       = regexp.MustCompile(`\x1b\[[0-9;]*m|<\{%[a-z0-9 ]+%\}>`)
	// yamlError matches how the YAML host writes an error, or the place of one. It tells the engine of neither.
	yamlError = regexp.MustCompile(`^` + regexp.QuoteMeta(colouredYAMLError) + `|^\s*on \S.*\.(?:ya?ml|json) line \d+`)
)

// judge sets Failure, Blocked and CutShort, once the steps are read. failed says that the run reports its own failure.
func (p *Preview) judge(diagnostics []diagnostic, failed bool) {
	var reasons, closing, output []string
	for _, d := range diagnostics {
		switch {
		case !d.isError:
			output = append(output, d.text)
		case closingError.MatchString(d.text):
			closing = append(closing, d.text)
		case !p.readRefusal(d.text):
			reasons = append(reasons, d.text)
		}
	}
	p.programOutput = output
	failed = failed || closing != nil
	hasOtherReason := reasons != nil || failed && !p.Blocked
	if crash := p.programFailure(hasOtherReason); crash != nil || hasOtherReason {
		p.Failure = &Failure{Messages: append(crash, reasons...)}
	}
}

// Exited corrects Failure by Pulumi's exit status, which tells more than its output does.
func (p *Preview) Exited(succeeded bool) {
	switch {
	case succeeded:
		p.Failure = nil
	case p.Failure == nil && !p.Blocked:
		p.Failure = &Failure{Messages: p.programFailure(true)}
	}
}

// programFailure returns the program's output from its first error on, if that error ended the run.
// A program that succeeds may write "error" too, so unless the run is known to have failed it takes a second sign.
func (p *Preview) programFailure(failed bool) []string {
	first := slices.IndexFunc(p.programOutput, programError.MatchString)
	output := p.programOutput[max(first, 0):]
	ended := first >= 0 && (p.registeredNothing || slices.ContainsFunc(output, yamlError.MatchString))
	if !failed && !ended {
		return nil
	}
	var lines []string
	for _, line := range output {
		lines = append(lines, colour.ReplaceAllString(line, ""))
	}
	return lines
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
