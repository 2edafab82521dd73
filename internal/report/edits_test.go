package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// roles returns a state with a provider and 34 roles, each of which depends on the one before.
func roles(t *testing.T) *snapshot.Snapshot {
	t.Helper()
	s := statetest.New("dev")
	previous := s.Root()
	for i := range 34 {
		role := s.Role(s.Root(), fmt.Sprintf("r%02d", i))
		statetest.Depend(role, "path", previous)
		previous = role
	}
	return parse(t, s)
}

func editRoles(t *testing.T, s *snapshot.Snapshot, edit func(*snapshot.Resource) snapshot.Edit) *snapshot.Snapshot {
	t.Helper()
	var edits []snapshot.Edit
	for _, r := range s.Resources {
		if r.Type == statetest.Role {
			edits = append(edits, edit(r))
		}
	}
	after, err := s.Apply(edits)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func set(raw string, keys ...string) func(*snapshot.Resource) snapshot.Edit {
	return func(r *snapshot.Resource) snapshot.Edit { return snapshot.Set(r, property.Keys(keys...), raw) }
}

func restacked(t *testing.T, s *snapshot.Snapshot) *snapshot.Snapshot {
	t.Helper()
	after, err := s.Renamed(func(urn snapshot.URN) snapshot.URN {
		return snapshot.URN(strings.Replace(string(urn), ":dev::", ":prod::", 1))
	})
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func summary(t *testing.T, before, after *snapshot.Snapshot) string {
	t.Helper()
	return printed(t, false, func(p *Printer) { p.Edits(diff.Edits(before, after), nil) })
}

func TestALongDiffIsSummarised(t *testing.T) {
	before := roles(t)
	after := restacked(t, before)
	wantText(t, summary(t, before, after), `
~ 36 resources get the same change:
    renamed, from the stack "dev" to "prod"
  They are:
    urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev
    urn:pulumi:dev::shop::pulumi:providers:aws::default
    urn:pulumi:dev::shop::aws:iam/role:Role::r00
    urn:pulumi:dev::shop::aws:iam/role:Role::r01
    urn:pulumi:dev::shop::aws:iam/role:Role::r02
    and 31 more
~ The new URNs also replace the old ones in 136 links.
This is a summary; --verbose shows every change.
`)
	d := diff.Edits(before, after)
	full := printed(t, false, func(p *Printer) { p.Diff(d) })
	wantCount(t, full, "renamed to", 36)
	wantText(t, printed(t, true, func(p *Printer) { p.Edits(d, nil) }), "\n"+full)

	tagged := summary(t, before, editRoles(t, before, set(`"x"`, "inputs", "note")))
	wantCount(t, tagged, "~ 34 resources get the same change:\n    + inputs.note: \"x\"\n", 1)
	wantCount(t, tagged, "    and 29 more\n", 1)
}

func TestOnlyARoutineChangeIsShownByExamples(t *testing.T) {
	before := roles(t)
	ownValue := func(keys ...string) func(*snapshot.Resource) snapshot.Edit {
		return func(r *snapshot.Resource) snapshot.Edit {
			return snapshot.SetText(r, property.Keys(keys...), "of "+r.Parts.Name)
		}
	}
	added := summary(t, before, editRoles(t, before, ownValue("inputs", "note")))
	wantCount(t, added, "+ inputs.note: ", 5)
	wantCount(t, added, "also change in 29 more resources, with other values.\nThis is a summary", 1)

	overwritten := summary(t, before, editRoles(t, before, ownValue("inputs", "name")))
	wantCount(t, overwritten, "+ inputs.name: ", 34)
	wantCount(t, overwritten, "This is a summary", 0)
}

func TestASummaryNamesEveryResourceThatIsPutAtRisk(t *testing.T) {
	before := roles(t)
	for want, edit := range map[string]func(*snapshot.Resource) snapshot.Edit{
		"+ protect: true":        set("true", "protect"),
		"+ retainOnDelete: true": set("true", "retainOnDelete"),
		`+ id: "other"`:          set(`"other"`, "id"),
	} {
		text := summary(t, before, editRoles(t, before, edit))
		wantCount(t, text, "Role::r", 34)
		wantCount(t, text, "This is a summary", 0)
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	removed := diff.Edits(before, editRoles(t, before, snapshot.Remove))
	removed.Changes = append(removed.Changes, diff.Edits(before, restacked(t, before)).Changes...)
	text := printed(t, false, func(p *Printer) { p.Edits(removed, nil) })
	wantCount(t, text, "This is a summary", 1)
	wantCount(t, "\n"+text, "\n- urn:", 34)
}

func TestALinkToAnotherResourceIsNotTakenForARename(t *testing.T) {
	before := roles(t)
	d := diff.Edits(before, restacked(t, before))
	other := `"urn:pulumi:prod::shop::pulumi:providers:aws::default::other-id"`
	d.Changes = append(d.Changes, diff.Edits(before, editRoles(t, before, set(other, "provider"))).Changes...)
	wantCount(t, printed(t, false, func(p *Printer) { p.Edits(d, nil) }), "+ provider: "+other, 1)
}
