package nature

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

var (
	//go:embed data_types.txt
	typeTable string
	//go:embed data_words.txt
	wordTable string

	typeRules = sync.OnceValue(func() map[typeKey]bool { return indexTypes(parseRules(typeTable)) })
	wordRules = sync.OnceValue(func() map[string]map[string]bool { return indexWords(parseRules(wordTable)) })
)

// HoldsData reports whether deleting or replacing a resource loses data. It goes by the type alone.
func HoldsData(urn snapshot.URN) bool { return TypeHoldsData(urn.Parts().Type) }

// TypeHoldsData is HoldsData for a type token, in full or as Pulumi's text output shortens it.
func TypeHoldsData(typ string) bool {
	t := parseToken(typ)
	if t.pkg == "pulumi" {
		return false
	}
	for _, name := range []string{t.name, anyName} {
		if holds, listed := typeRules()[keyOf(t.pkg, t.service, name)]; listed {
			return holds
		}
	}
	return t.soundsLikeData()
}

// A token is a type without the versions of its API and of its name.
type token struct{ pkg, service, name string }

func parseToken(typ string) token {
	pkg, rest, _ := strings.Cut(typ, ":")
	service := rest[:max(0, strings.IndexAny(rest, "/:"))]
	if strings.Contains(service, ".") { // an API group: an SDK made from CRDs can have any name
		pkg = "kubernetes"
	}
	return token{catalog.BasePackage(pkg), service, withoutVersion(rest[strings.LastIndex(rest, ":")+1:])}
}

// withoutVersion returns "Bucket" for "BucketV2".
func withoutVersion(name string) string {
	if stem := strings.TrimRight(name, "0123456789"); stem != name && strings.HasSuffix(stem, "V") {
		return stem[:len(stem)-1]
	}
	return name
}

// soundsLikeData judges a type that is not listed, by the longest ending of its name that a rule knows.
func (t token) soundsLikeData() bool {
	words := splitWords(t.name)
	for i := range words {
		ending := strings.Join(words[i:], "")
		if holds, known := wordRules()["endings"][ending]; known {
			return holds
		}
		if wordRules()["hosts"][ending] {
			return slices.ContainsFunc(slices.Concat(splitWords(t.pkg), splitWords(t.service), words[:i]), isEngine)
		}
	}
	return false
}

func isEngine(word string) bool { return wordRules()["engines"][word] }

// splitWords returns "xtra", "db" and "cluster" for "XtraDBCluster". Punctuation also ends a word.
func splitWords(text string) []string {
	var spaced strings.Builder
	isLower := func(i int) bool { return i < len(text) && unicode.IsLower(rune(text[i])) }
	for i, r := range text {
		if i > 0 && unicode.IsUpper(r) && (isLower(i-1) || isLower(i+1)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
