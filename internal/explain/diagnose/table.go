package diagnose

import (
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// An Error is one kind of message, with its explanation and its cure.
type Error struct {
	// Kind is that of its causes. Users' scripts hold it, so it never changes.
	Kind  string
	Title string
	// Samples are the message as each of its sources words it, with invented names.
	Samples []string
	// Meaning is in the form of a cause's message, and Cure is its advice. tailor may replace either.
	Meaning, Cure string
	// NotRun names the samples and the parts of the cure that no test has run on the real thing.
	NotRun string

	verdict explain.Verdict
	words   wording
	// tailor fits the cause to the message and the state. It returns false if the message is of another kind.
	tailor func(*match) bool
}

// wording is what a message must say. The less the words show who wrote them, the more else must. Each may be nil.
type wording struct {
	// own are words that only Pulumi and its plugins write. They count wherever a message stands, and in a warning.
	own *pattern.Regexp
	// crash are words that count in what a program or a plugin wrote to standard error before a run failed.
	crash *pattern.Regexp
	// relayed are a cloud's words, which other programs print too. They count in an error that is Pulumi's.
	relayed *pattern.Regexp
	// common are everyday words. They count in an error that is Pulumi's, and that is about a resource.
	common *pattern.Regexp
}

// table is the one list behind explain and the docs. A message is of the first kind that fits.
var table = []*Error{
	integrityError, stackMismatch, checkpointUnreadable,
	passphraseIncorrect, secretsProviderMissing, secretUndecryptable, secretNull, importUnreadable,
	stackLocked, pendingOperation, protected, importReplaced, providerUnregistered, ignorePathMissing,
	pluginMissing, providerDowngraded, deltaMisfit, stateUndecodable, typeUnknown, dynamicModuleMissing,
	clusterUnreachable, providerCredentials, deleteRefused, releaseExists, objectExists, objectNotFound,
}

// anyWording matches what the wording of any Error does, in one pass.
var anyWording = sync.OnceValue(func() wording {
	var own, crash, relayed, common []*pattern.Regexp
	for _, e := range table {
		own, crash = append(own, e.words.own), append(crash, e.words.crash)
		relayed, common = append(relayed, e.words.relayed), append(common, e.words.common)
	}
	return wording{union(own), union(crash), union(relayed), union(common)}
})

// union matches any of some patterns, which may be nil.
func union(patterns []*pattern.Regexp) *pattern.Regexp {
	var expressions []string
	for _, words := range patterns {
		if words != nil {
			expressions = append(expressions, words.String())
		}
	}
	return anyOf(expressions...)
}

// Errors returns every kind of message.
func Errors() []*Error { return slices.Clone(table) }

// ownWords returns the patterns that count in a message because of their words alone.
func (w wording) ownWords(m *preview.Message) []*pattern.Regexp {
	if m.Severity == preview.Output {
		return []*pattern.Regexp{w.crash}
	}
	return []*pattern.Regexp{w.own, w.crash}
}

// otherWords returns the patterns that count in a message because of where it stands.
func (w wording) otherWords(m *preview.Message) []*pattern.Regexp {
	switch {
	case m.Severity != preview.Error, m.MayBeForeign:
		return nil
	case m.URN == "" && (m.Run == nil || m.Run.Form != preview.Diff): // a diff does not say whose an error is
		return []*pattern.Regexp{w.relayed}
	}
	return []*pattern.Regexp{w.relayed, w.common}
}

// anyOf matches any of some patterns.
func anyOf(patterns ...string) *pattern.Regexp {
	joined := ""
	for _, pattern := range patterns {
		joined += "|(?:" + pattern + ")"
	}
	return pattern.MustCompile(joined[1:])
}
