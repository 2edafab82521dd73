package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// mostNames is how many resources or properties a sentence lists.
const mostNames = 5

// A match is one message while the table is tried on it.
type match struct {
	*diagnoser
	message *preview.Message
	text    string // on one line, as a paste may have been wrapped

	// cause starts as the Error's own explanation and cure, for its tailor to work on.
	cause *explain.Cause
	// What the message comes to: causes, or a note that says why it is not about the state.
	causes        []*explain.Cause
	notAboutState string
}

func (m *match) isSettled() bool { return m.causes != nil || m.notAboutState != "" }

// tryAll tries each Error in turn, with some of its patterns, until the message is settled.
func (m *match) tryAll(patterns func(wording, *preview.Message) []*pattern.Regexp) {
	isInText := func(words *pattern.Regexp) bool { return words.MatchString(m.text) }
	if m.isSettled() || !slices.ContainsFunc(patterns(anyWording(), m.message), isInText) { // as for most messages
		return
	}
	for _, e := range table {
		for _, words := range patterns(e.words, m.message) {
			if !m.isSettled() && words != nil && isInText(words) {
				m.try(e, words)
			}
		}
	}
}

func (m *match) try(e *Error, words *pattern.Regexp) {
	m.cause = &explain.Cause{
		Kind: e.Kind, Action: preview.Same, Verdict: e.verdict, Message: e.Meaning, Advice: e.Cure,
		Severity: doctor.Error, Quote: m.quote(words),
	}
	if m.message.Severity == preview.Warning {
		m.cause.Severity = doctor.Warning
	}
	m.setURN(m.message.URN)
	if (e.tailor == nil || e.tailor(m)) && !m.isSettled() {
		m.causes = []*explain.Cause{m.cause}
	}
}

// These match what Pulumi and the bridge put around the words of a message.
var (
	noiseBefore = pattern.MustCompile(`^(?:\* |(?:error|warning): )?(?:\S+\.go:\d+: sdk\.\w+: |\[ERROR\] : )?`)
	noiseAfter  = pattern.MustCompile(`: provider=\S+$`)
)

// quote returns the line of the message that has the words, masked and shortened.
func (m *match) quote(words *pattern.Regexp) string {
	const longest = 300
	quote := ""
	for line := range strings.Lines(m.mask.Text(m.message.Text + "\n" + m.message.More)) {
		if line = strings.Join(strings.Fields(line), " "); words.MatchString(line) {
			quote = line
			break
		}
	}
	if quote == "" {
		quote = strings.Join(strings.Fields(m.mask.Text(m.message.Text)), " ")
	}
	quote = noiseAfter.ReplaceAllString(quote[noiseBefore.End(quote):], "")
	quote = strings.ReplaceAll(quote, "`", "'") // or it would read as our advice
	if len(quote) <= longest {
		return quote
	}
	if at := words.FindStringIndex(quote); at != nil && at[1] > longest/2 {
		if clause := strings.LastIndex(quote[:at[0]], ": "); clause >= 0 {
			quote = "..." + quote[clause+1:]
		}
	}
	if runes := []rune(quote); len(runes) > longest {
		quote = string(runes[:longest]) + "..."
	}
	return quote
}

// find returns the first group that a pattern fills in the message or in what follows it, or "".
func (m *match) find(words *pattern.Regexp) string {
	found := words.FindStringSubmatch(m.whole())
	if found == nil {
		return ""
	}
	return cmp.Or(found[1:]...)
}

// whole returns the message with its later paragraphs, on one line.
func (m *match) whole() string {
	return m.text + " " + strings.Join(strings.Fields(m.message.More), " ")
}

func (m *match) says(words string) bool { return strings.Contains(m.text, words) }

// stack returns the name of the stack that the message shows to be about, or "".
func (m *match) stack() string {
	if urn := m.causes[0].URN; urn != "" && !preview.IsStandIn(urn) {
		return urn.Parts().Stack
	}
	return stackOf(*m.message)
}

// setURN says which resource the cause is about.
func (m *match) setURN(urn snapshot.URN) {
	m.cause.URN = urn
	entry := m.entry()
	m.cause.Protected = entry != nil && entry.Protect
	m.cause.HoldsData = m.HoldsData(urn)
	m.cause.RisksOwnData = m.cause.HoldsData
}

// resourceType returns the type of the message's resource, which a text may have shortened, or "".
func (m *match) resourceType() string { return m.message.URN.Parts().Type }

// knowsURN reports whether the cause's resource is known well enough to name it in a command.
func (m *match) knowsURN() bool { return m.cause.URN != "" && !preview.IsStandIn(m.cause.URN) }

// urnArgument returns the URN of the cause's resource, or the placeholder.
func (m *match) urnArgument() string {
	if !m.knowsURN() {
		return anyURN
	}
	return string(m.cause.URN)
}

// entry returns the entry of the cause's resource, or nil. It prefers the one that is in use.
func (m *match) entry() *snapshot.Resource {
	if m.State == nil {
		return nil
	}
	return cmp.Or(m.State.Live(m.cause.URN), m.State.First(m.cause.URN))
}

// isAbsentFromState reports whether the state is known to lack the cause's resource.
func (m *match) isAbsentFromState() bool { return m.State != nil && m.knowsURN() && m.entry() == nil }

// providerOf returns the entry of an entry's provider, or nil. entry may be nil.
func (m *match) providerOf(entry *snapshot.Resource) *snapshot.Resource {
	if entry == nil {
		return nil
	}
	return m.State.Provider(entry.Provider)
}

// step returns the step of the cause's resource in the message's run, or nil.
func (m *match) step() *preview.Step {
	if m.message.Run == nil {
		return nil
	}
	return m.message.Run.Step(m.cause.URN)
}

// offer adds an option. Its command must be a dry run, or ask before it changes anything.
func (m *match) offer(purpose string, command suggest.Command) {
	m.cause.Options = append(m.cause.Options, explain.Option{Purpose: purpose, Command: command})
}

// prescribe adds commands that are safe to run as they are, in turn.
func (m *match) prescribe(commands ...suggest.Command) {
	m.cause.Commands = append(m.cause.Commands, commands...)
}

// forEach makes a cause of each of several resources, in place of the one. tailor works on each in turn.
// Many messages of a kind may lead to the same items, which the key tells. For all but the first, one item will do.
func forEach[Item any](m *match, key string, items []Item, tailor func(Item)) {
	first := *m.cause
	if m.expanded[[2]string{first.Kind, key}] {
		items = items[:min(1, len(items))]
	}
	m.expanded[[2]string{first.Kind, key}] = true
	for _, item := range items {
		m.cause = new(first)
		tailor(item)
		m.causes = append(m.causes, m.cause)
	}
}

// findingsOf returns what a check finds in the state.
func (m *match) findingsOf(check string) []doctor.Finding { return m.findingsByCheck()[check] }
