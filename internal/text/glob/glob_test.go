package glob

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var token = regexp.MustCompile(`(?s)\\.|.`)

func asRegexp(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)^` + token.ReplaceAllStringFunc(pattern, func(t string) string {
		switch {
		case t == "*":
			return ".*"
		case t == "?":
			return "."
		case t != `\`:
			t = strings.TrimPrefix(t, `\`)
		}
		return regexp.QuoteMeta(t)
	}) + `$`)
}

func randomText(random *rand.Rand) string {
	alphabet := []rune("aaab**?\\é\n")
	text := make([]rune, random.IntN(7))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestMatchAndSetAgreeWithARegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set Set
	var regexps []*regexp.Regexp
	for range 1000 {
		pattern := randomText(random)
		set.Add(pattern)
		regexps = append(regexps, asRegexp(pattern))
	}
	for range 300 {
		text := randomText(random)
		var want []int
		for i, pattern := range set.patterns {
			matches := regexps[i].MatchString(text) || pattern == text
			if Match(pattern, text) != matches {
				t.Fatalf("Match(%q, %q) is not %t", pattern, text, matches)
			}
			if matches {
				want = append(want, i)
			}
		}
		if got := set.Matching(text); !slices.Equal(got, want) {
			t.Fatalf("Matching(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestManyStarsGetAnAnswer(t *testing.T) {
	pattern, text := strings.Repeat("*a?", 30)+"*b*", strings.Repeat("a", 200)
	if Match(pattern, text) || !Match(pattern, text+"b") {
		t.Error("the pattern must match only the text with a b")
	}
}

func TestASetTriesFewPatternsThatOnlyDifferInTheMiddle(t *testing.T) {
	var set Set
	for i := range 10_000 {
		set.Add(fmt.Sprintf("urn:pulumi:*::bucket%d-*", i))
	}
	for key, filed := range set.byKey {
		if len(filed) > 10 {
			t.Fatalf("%d patterns are filed under %q", len(filed), key)
		}
	}
	if got := set.Matching("urn:pulumi:dev::shop::aws:s3/bucket:Bucket::bucket77-logs"); !slices.Equal(got, []int{77}) {
		t.Errorf("the matches are %v", got)
	}
}
