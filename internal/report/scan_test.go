package report

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
)

func TestAHeadingNamesTheStackOnce(t *testing.T) {
	live := func(name string) fleet.Source { return fleet.Source{Name: "stack " + name, Stack: name} }
	file := fleet.Source{Name: "state.json"}
	for _, c := range []struct {
		source               fleet.Source
		stack, project, want string
	}{
		{live("dev"), "dev", "shop", "stack shop/dev"},
		{live("acme/shop/dev"), "dev", "shop", "stack acme/shop/dev"},
		{live("dev"), "prod", "shop", "stack dev: stack shop/prod"},
		{live("dev"), "", "", "stack dev"},
		{file, "dev", "shop", "state.json: stack shop/dev"},
		{file, "dev", "", "state.json: stack dev"},
	} {
		want := c.want + ", 2 resources"
		if c.stack == "" {
			want = c.want + ": 2 resources"
		}
		if got := Heading(c.source, c.stack, c.project, 2); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
