// Package diagnose leads from Pulumi's error messages to their cures.
//
// Each kind of message is an Error in one table (table.go). A message is tried three times, and the first fit ends it:
// for words that only Pulumi writes; for signs that the trouble is not in the state (elsewhere.go); and for a cloud's
// words, which count only where the message is known to be Pulumi's. So a denied permission is not taken for a missing
// object, nor another program's error for Pulumi's. A message that nothing fits is called unknown: there is no guess.
//
// The Error that fits then tailors its cause to the message and to the state (match.go).
package diagnose

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// Evidence is what there is beside the messages. Each field may be left zero.
type Evidence struct {
	State *snapshot.Snapshot
	// IsLive is set if the user has named the stack, even if its state cannot be had.
	IsLive bool
	// StateFile is the path of State, if a command that is pasted later can read it there.
	StateFile string
	// IsPlainExport, which comes with StateFile, reports whether Pulumi would import that file as it is.
	IsPlainExport func() bool
	explain.Options
	// Traced are the causes of the run's steps.
	Traced []*explain.Cause
	// HidesCommands is set for a report that has no commands to fill in.
	HidesCommands bool
	// HasEnded reports whether a process is known to have ended.
	HasEnded func(host string, pid int) bool
}

// A Result is what a run's messages come to.
type Result struct {
	// Causes has those of errors before those of warnings.
	Causes []*explain.Cause
	// Unanswered are the messages of a failed run that have no cause.
	Unanswered []preview.Message
	// Notes say which errors are not about the state, which are not known, and what is left to fill in.
	Notes []string
	// IsRecognised is set if any message has a cause, or is known not to be about the state.
	IsRecognised bool
}

// A diagnoser diagnoses the messages of one input.
type diagnoser struct {
	Evidence
	*index
	run  *preview.Preview
	mask *mask.Masker
	// isRefusedByCluster is set if any message shows that a cluster answered, and refused the credentials.
	isRefusedByCluster func() bool

	causes    []*explain.Cause
	seen      map[causeKey]bool
	expanded  map[[2]string]bool // by forEach
	elsewhere elsewhereNotes
	unknown   []preview.Message
	answered  map[snapshot.URN]bool
}

type causeKey struct {
	kind, message string
	urn           snapshot.URN
}

// Run diagnoses the errors and warnings of a run, and those around it. An error there that turns out to be Pulumi's
// becomes a part of the run's Failure, unless messages are all that the input has. A run without a stack gets the one
// that its messages name.
func Run(p *preview.Preview, evidence Evidence) (Result, error) {
	d := newDiagnoser(p, evidence)
	var own []preview.Message
	if p.Failure != nil {
		own = p.Failure.Messages
	}
	loose := slices.DeleteFunc(slices.Clone(p.Loose), d.isOfOtherStack)
	if slices.ContainsFunc(own, d.isOfOtherStack) || p.Form == preview.Bare && len(loose) < len(p.Loose) {
		return Result{}, errors.New("the error and the state are of different stacks")
	}
	d.isRefusedByCluster = sync.OnceValue(func() bool {
		return refusesCredentials(slices.Concat(own, p.Warnings, loose))
	})

	var result Result
	for _, m := range own {
		if d.diagnose(m) != hasCause {
			result.Unanswered = append(result.Unanswered, m)
		}
	}
	claimed, unanswered := d.diagnoseLoose(where(loose, preview.Error))
	for _, m := range slices.Concat(p.Warnings, where(loose, preview.Warning)) {
		d.diagnose(m)
	}
	result.Causes = d.distinctCauses()
	isMessageAlone := p.Form == preview.Bare && p.Failure == nil && result.Causes != nil
	if claimed != nil && !isMessageAlone {
		p.AddFailure(claimed)
		result.Unanswered = append(result.Unanswered, unanswered...)
	}
	result.IsRecognised = result.Causes != nil || d.elsewhere != nil
	result.Notes = d.notes(result.Causes)
	return result, nil
}

// diagnoseLoose returns the errors outside a run that turn out to be Pulumi's, and those of them that have no cause.
func (d *diagnoser) diagnoseLoose(loose []preview.Message) (claimed, unanswered []preview.Message) {
	followsCommand := d.run.Form == preview.Bare && d.run.Failure != nil
	for _, m := range loose {
		if d.run.Blocked && protected.words.own.MatchString(m.Text) { // the run has it as a step
			continue
		}
		if followsCommand && !m.MayBeForeign {
			m.Run = d.run
		}
		answer := d.diagnose(m)
		if answer == isUnknown && m.Run == nil {
			continue
		}
		claimed = append(claimed, m)
		if answer != hasCause {
			unanswered = append(unanswered, m)
		}
	}
	return claimed, unanswered
}

func newDiagnoser(p *preview.Preview, evidence Evidence) *diagnoser {
	if evidence.HoldsData == nil {
		evidence.HoldsData = nature.HoldsData
	}
	return &diagnoser{
		Evidence: evidence, index: newIndex(p, evidence), run: p,
		mask: mask.New(evidence.State).With(explain.EntriesOf(p)),
		seen: map[causeKey]bool{}, expanded: map[[2]string]bool{}, answered: map[snapshot.URN]bool{},
	}
}

func where(messages []preview.Message, severity preview.Severity) []preview.Message {
	return filter(messages, func(m preview.Message) bool { return m.Severity == severity })
}

// lockPath matches a DIY backend's lock, whose folder is named after its stack.
var lockPath = pattern.MustCompile(`\.pulumi[/\\]locks[/\\](?:[^\s/\\]+[/\\])*?([\w.-]+)[/\\][0-9a-f-]+\.json`)

// stackOf returns the short name of the stack that a message shows to be about, or "".
func stackOf(m preview.Message) string {
	if m.URN != "" && !preview.IsStandIn(m.URN) {
		return m.URN.Parts().Stack
	}
	if found := lockPath.FindStringSubmatch(m.Text); found != nil {
		return found[1]
	}
	return ""
}

func (d *diagnoser) isOfOtherStack(m preview.Message) bool {
	stack := stackOf(m)
	return d.State != nil && d.State.Stack != "" && stack != "" && stack != d.State.Stack && d.State.First(m.URN) == nil
}

// An answer is what becomes of one message.
type answer uint8

const (
	isUnknown answer = iota
	isElsewhere
	hasCause
)

func (d *diagnoser) diagnose(message preview.Message) answer {
	m := &match{diagnoser: d, message: &message, text: strings.Join(strings.Fields(message.Text), " ")}
	isOfCommand := strings.HasPrefix(m.resourceType(), "command:")
	if !isOfCommand || !commandOutput.MatchString(m.text) { // that is what a command printed, even if it was Pulumi
		m.tryAll(wording.ownWords)
	}
	switch {
	case m.isSettled(), message.Severity == preview.Warning, message.MayBeForeign:
	case isOfCommand:
		m.notAboutState = commandFailed
	default:
		m.notAboutState = findElsewhere(m.text)
	}
	m.tryAll(wording.otherWords)
	switch {
	case m.causes != nil:
		d.keep(m)
		return hasCause
	case message.Severity == preview.Warning, message.MayBeForeign:
	case m.notAboutState != "":
		d.elsewhere.add(m.notAboutState, message.URN)
		return isElsewhere
	case message.Severity == preview.Error && (message.Run != nil || message.URN != ""):
		d.unknown = append(d.unknown, message)
	}
	return isUnknown
}

func (d *diagnoser) keep(m *match) {
	if d.run.Stack == "" {
		d.run.Stack = m.stack()
	}
	d.answered[m.message.URN] = true
	for _, cause := range m.causes {
		// A message that is about no resource in particular may be printed by each of several runs.
		key := causeKey{cause.Kind, cause.Message, cause.URN}
		if cause.URN != "" {
			key.message = ""
		}
		if !d.seen[key] {
			d.seen[key] = true
			d.causes = append(d.causes, cause)
		}
	}
}

// distinctCauses leaves out those without a resource that another has with one: a bridged provider prints most errors
// twice, and in a diff only one of the two names its resource.
func (d *diagnoser) distinctCauses() []*explain.Cause {
	hasResource := map[string]bool{}
	for _, cause := range d.causes {
		hasResource[cause.Kind] = hasResource[cause.Kind] || cause.URN != ""
	}
	return slices.DeleteFunc(d.causes, func(c *explain.Cause) bool { return c.URN == "" && hasResource[c.Kind] })
}
