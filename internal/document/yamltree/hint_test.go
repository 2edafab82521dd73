package yamltree

import (
	"strings"
	"testing"
)

func TestHintNamesWhatAPasteHasLeft(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\na: 1\n```\n":      "; line 1 has a Markdown fence",
		"a:\n\tb: 1\n":              "; line 2 has a tab",
		"a: 1\nb:\u00a02\nc: 3\n":   "; line 2 has a no-break space",
		"a:\n\u00a0\u00a0- 1\nb: [": "; line 2 has a no-break space",
	} {
		if got := Hint(text); !strings.HasPrefix(got, want) {
			t.Errorf("%q: the hint is %q, want %q", text, got, want)
		}
	}
	if got := Hint("a: [\"x\ty\u00a0z\"\n"); got != "" {
		t.Errorf("a tab and a no-break space in a value give the hint %q", got)
	}
}
