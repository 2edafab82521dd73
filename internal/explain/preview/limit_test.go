package preview

import (
	"errors"
	"strings"
	"testing"
)

func TestTooManyItemsAreRefused(t *testing.T) {
	many := func(item string) string { return strings.Repeat(item, mostItems+1) }
	for form, text := range map[string]string{
		"diagnostics": `{"steps":[],"diagnostics":[` + many(`{},`) + `{}]}`,
		"errors":      many("error: x\n"),
	} {
		if _, err := ParseWithMessages([]byte(text)); !errors.Is(err, errTooManyItems) {
			t.Errorf("%s: the error is %v", form, err)
		}
	}
}

func TestEachKindOfJSONCountsTowardsTheLimit(t *testing.T) {
	const event = `{"sequence":1,"timestamp":1}`
	for text, want := range map[string]int{
		`{"steps":[{"op":"same","urn":"urn:pulumi:a::b::c:d:e::f"}],"diagnostics":[{},{}]}`: 4,
		event + "\n" + event:                       2,
		`{"events":[` + event + "," + event + `]}`: 2,
	} {
		if got := findJSON(text).items; got != want {
			t.Errorf("%s has %d items, want %d", text, got, want)
		}
	}
}
