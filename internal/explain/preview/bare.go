package preview

import (
	"errors"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

// A paste is one message and little else. These bound the lines, other than blank ones, that it has beside its errors.
const (
	mostAroundMessage = 4
	mostWithoutPrefix = 20 // where no line begins as a message does, so that all of the text is taken for one
)

// otherProgram matches a prompt, how programs other than Pulumi begin an error, and how Terraform and
// CloudFormation name a resource.
var otherProgram = pattern.MustCompile(
	`^[\s│]*(?:(?:[$+]|Run) [\w./-]+|Error: |ERROR:|fatal: |npm |An error occurred \(|Error from server|` +
		`[*-] [a-z]+_\w+\.[\w-]+[: ])|AWS::\w+::\w+ +\|`)

// NothingKnown returns the error for a Bare run none of whose messages is known.
func (p *Preview) NothingKnown() error {
	if slices.ContainsFunc(p.Loose, func(m Message) bool { return strings.HasPrefix(m.Text, errorPrefix) }) {
		return errors.New("stack-doctor does not know this error, so it cannot say whether the state is at fault. " +
			"If it is from Pulumi, the whole log of that run may show more")
	}
	return errors.New(noRun + ", and no error message that stack-doctor knows. " + howToGet)
}

// ParseWithMessages is Parse for an input that may also have nothing but messages. Those make a run of the form Bare.
// Only their words can show that they are Pulumi's. If they do not, the caller has NothingKnown to give.
func ParseWithMessages(data []byte) (Log, error) {
	in, err := newInput(data)
	if err != nil {
		return nil, err
	}
	log, err := in.parse()
	if !errors.Is(err, errUnrecognised) && !errors.Is(err, errNoSteps) {
		return log, err
	}
	// With --json, a run that cannot begin prints JSON without steps, and then its error.
	if errors.Is(err, errNoSteps) && !strings.Contains(in.text, "\n"+errorPrefix) {
		return nil, err
	}
	hasJSON := errors.Is(err, errNoSteps)
	run, err := readBare(in.cleaned())
	if err != nil {
		return nil, err
	}
	if hasJSON {
		run.AddFailure(nil)
	}
	return Log{run}, nil
}

// readBare returns the messages of a text that has no run.
func readBare(text string) (*Preview, error) {
	p := newPreview(Bare)
	runs, loose, err := readText(text)
	if err != nil {
		return nil, err
	}
	for _, run := range runs { // a refusal alone
		loose = append(loose, run.messages.looseMessages()...)
	}
	p.Loose = loose
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	if p.Loose == nil && len(lines) <= mostWithoutPrefix {
		p.Loose = unprefixed(lines)
	}
	command := commandBeforeError(lines)
	if echoedCommand.MatchString(command) {
		p.Failure = &Failure{}
	}
	if first := slices.IndexFunc(p.Loose, func(m Message) bool { return m.Severity == Error }); first >= 0 {
		p.Loose[first].MayBeForeign = p.Loose[first].MayBeForeign && command == ""
	}
	around := len(lines)
	for _, m := range p.Loose {
		if strings.HasPrefix(m.Text, errorPrefix) {
			around -= 1 + strings.Count(m.Text, "\n")
		}
	}
	isPaste := around <= mostAroundMessage && !slices.ContainsFunc(lines, isOfOtherProgram)
	for i := range p.Loose {
		p.Loose[i].MayBeForeign = p.Loose[i].MayBeForeign && !isPaste
	}
	return p, nil
}

var anyCommand = pattern.MustCompile(`(?:^|[\s\]/])pulumi (?:preview|up|refresh|destroy|import|stack \w+)(?:\s|$)`)

func isOfOtherProgram(line string) bool {
	return otherProgram.MatchString(line) && !anyCommand.MatchString(line)
}

// commandBeforeError returns the line in which a log echoes the command that its first error is from, if that is
// Pulumi's, and otherwise "".
func commandBeforeError(lines []string) (command string) {
	for _, l := range lines {
		switch {
		case strings.HasPrefix(strings.TrimPrefix(strings.TrimSpace(l), "stderr: "), errorPrefix):
			return command
		case strings.Contains(l, "pulumi ") && anyCommand.MatchString(l):
			command = l
		case command != "" && isOfOtherProgram(l):
			command = ""
		}
	}
	return ""
}

// unprefixed returns the message of a text that has lost the word "error", perhaps below its resource's title.
func unprefixed(lines []string) []Message {
	var reader messageReader
	if len(lines) > 1 {
		lines = slices.DeleteFunc(slices.Clone(lines), func(l string) bool {
			return strings.TrimSpace(l) == "Diagnostics:" || reader.readTitle(splitLine(l), false)
		})
	}
	one := message{lines: lines, severity: Error, title: reader.title}
	return []Message{one.loose()}
}
