package property

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

var awkwardKeys = []string{
	"", "8080", "-1", ":a", "a.b", "a*", "@this", "#", "?", "a|b", `q"`, `b\s`, "ü", "!", "[x]", "{y}", " ",
}

func edit(text string, changes ...Change) (string, error) {
	document := Value{Raw: strings.TrimSpace(text)}
	editor := Editor{Text: text, Layout: LayoutOf(document)}
	if err := editor.Edit(document, changes, strings.Compare); err != nil {
		return "", err
	}
	return editor.Result()
}

// changeMembers makes random changes to the map, and returns them.
func changeMembers(random *rand.Rand, members statetest.Map) []Change {
	var changes []Change
	for _, key := range awkwardKeys {
		_, has := members[key]
		inner := statetest.Pick(random, awkwardKeys)
		switch {
		case random.IntN(3) > 0:
		case has && random.IntN(3) > 0:
			changes = append(changes, Change{Op: Delete, Path: Keys("members", key)})
			delete(members, key)
		case has:
			changes = append(changes, Change{Path: Keys("members", key), Raw: "[true]"})
			members[key] = []bool{true}
		case random.IntN(4) == 0:
			changes = append(changes, Change{Path: Keys("members", key, inner, inner), Raw: `"<ü>"`})
			members[key] = statetest.Map{inner: statetest.Map{inner: "<ü>"}}
		}
	}
	return changes
}

// changeList returns random changes to the list, and what they make of it.
func changeList(random *rand.Rand, list []int) (changes []Change, result []int) {
	result = []int{}
	for i := range len(list) + 1 {
		if random.IntN(4) == 0 {
			changes = append(changes, Change{Insert, Keys("list").Index(i), "9"})
			result = append(result, 9)
		}
		switch {
		case i == len(list):
		case random.IntN(2) == 0:
			changes = append(changes, Change{Op: Delete, Path: Keys("list").Index(i)})
		default:
			result = append(result, list[i])
		}
	}
	return changes, result
}

// The model is a map that gets the same changes; its encoding is what Pulumi would write.
func TestEditsGiveTheBytesOfAFreshEncoding(t *testing.T) {
	for seed := range 1000 {
		random := statetest.Rand(seed)
		members, list := statetest.Map{}, []int{}
		for i := range random.IntN(5) {
			members[statetest.Pick(random, awkwardKeys)] = i
			list = append(list, i)
		}
		before := statetest.Encode(statetest.Map{"list": list, "members": members})

		changes := changeMembers(random, members)
		listChanges, kept := changeList(random, list)
		changes = append(changes, listChanges...)
		if changes == nil {
			continue
		}
		want := statetest.Layouts(statetest.Encode(statetest.Map{"list": kept, "members": members}))
		for layout, text := range statetest.Layouts(before) {
			if got, err := edit(string(text), changes...); err != nil || got != string(want[layout]) {
				t.Fatalf("seed %d, %s: %v\n got %s\nwant %s", seed, layout, err, got, want[layout])
			}
		}
	}
}

func TestEditsThatWouldDoSilentDamageAreRefused(t *testing.T) {
	const text = `{"n": 1, "list": [0], "twice": 1, "twice": 1, "o": {"a": 1}}`
	for cause, changes := range map[string][]Change{
		"is a number":    {{Path: Keys("n", "a"), Raw: "1"}},
		"has no element": {{Path: Keys("list").Index(3), Raw: "1"}},
		"does not fit":   {{Path: Keys("list", "0"), Raw: "1"}},
		"does not exist": {{Op: Delete, Path: Keys("absent")}},
		"duplicate key":  {{Op: Delete, Path: Keys("twice")}},
		"invalid JSON":   {{Path: Keys("n"), Raw: "{"}},
		"disagree":       {{Path: Keys("n"), Raw: "1"}, {Path: Keys("n"), Raw: "2"}},
		"overlap":        {{Path: Keys("o"), Raw: "1"}, {Path: Keys("o", "a"), Raw: "2"}},
	} {
		if _, err := edit(text, changes...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestPulumiReadsPathsAsTheyArePrinted(t *testing.T) {
	for _, key := range awkwardKeys {
		path := Keys("inputs", key).Index(2).Key("plain")
		if parsed, err := ParsePath(path.String()); err != nil || !slices.Equal(parsed, path) {
			t.Errorf("%s is read as %v (%v)", path, parsed, err)
		}
	}
}
