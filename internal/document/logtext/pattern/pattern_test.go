package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func checkAgainstRegexp(t *testing.T, r *Regexp, text string) {
	t.Helper()
	want, at := -1, r.Regexp.FindStringIndex(text)
	if at != nil {
		want = at[1]
	}
	if got := r.End(text); got != want || !slices.Equal(r.FindStringIndex(text), at) {
		t.Errorf("%s in %q ends at %d, want %d", r, text, got, want)
	}
}

func randomText(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestRandomExpressionsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		expression := randomText(random, 9, "a", "b", "k", "é", " ", ".", `\w`, `\s`, `\S`, "[^a]", `\x{FFFD}`,
			"*", "+", "?", "{1,2}", "|", "(", "(?:", ")", ")", "^", "$", `\b`, `\B`, "(?i)", "(?m)", "(?s)")
		if _, err := regexp.Compile(expression); err != nil {
			continue
		}
		r := MustCompile(expression)
		for range 20 {
			checkAgainstRegexp(t, r, randomText(random, 6, "a", "a", "b", "A", "\u212a", "é", "É", " ", "\n", "\xff"))
		}
	}
}

func TestTooManyStatesAreLeftToRegexp(t *testing.T) {
	r := MustCompile(`a[ab]{14}c`)
	var running sync.WaitGroup
	for seed := range uint64(4) {
		running.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 500 {
				checkAgainstRegexp(t, r, randomText(random, 60, "a", "b")+"c")
			}
		})
	}
	running.Wait()
	if got := len(r.automaton().states); got != mostStates {
		t.Errorf("it has %d states, want %d", got, mostStates)
	}
}

func FuzzEnd(f *testing.F) {
	f.Add(`(?i)\bnot (?:found|there)$|^a+?`, "it is Not found")
	f.Fuzz(func(t *testing.T, expression, text string) {
		if _, err := regexp.Compile(expression); err == nil {
			checkAgainstRegexp(t, MustCompile(expression), text)
		}
	})
}
