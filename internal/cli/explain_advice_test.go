package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// editsOf returns the edits that explain prints, with short URNs and without what says which state they are for.
func editsOf(r result) string {
	r.t.Helper()
	var edits []string
	for _, cause := range decode[struct{ Causes []struct{ Commands []string } }](r).Causes {
		for _, line := range cause.Commands {
			if edit, isEdit := strings.CutPrefix(line, "stack-doctor edit "); isEdit {
				edit, _, _ = strings.Cut(edit, " --write")
				edits = append(edits, strings.NewReplacer("urn:pulumi:dev::shop::", "", "'", "").Replace(edit))
			}
		}
	}
	return strings.Join(edits, "; ")
}

func TestExplainForgetsADeleteCopyAsScanDoes(t *testing.T) {
	s := statetest.New("dev")
	live := s.Custom("a:index:Db", "db", "new", nil, nil)
	addCopy := func(id statetest.ID) {
		old := s.Copy(live)
		old.ID, old.Delete, old.Protect = id, true, true
	}
	path := filepath.Join(t.TempDir(), "state.json")
	explain := func() string {
		write(t, path, s.Export())
		return editsOf(pipe(t, previewOf(), "explain", "--state", path, "--format", "json"))
	}
	addCopy("old")
	same(t, "one", explain(), "forget --urn a:index:Db::db --pending-delete --id old --include-protected")
	run(t, "scan", path).says("::a:index:Db::db --pending-delete --id old --include-protected")
	addCopy("older")
	same(t, "two", explain(), "forget --urn a:index:Db::db --pending-delete --include-protected")
}

func TestEachRenameFindsItsResourceWhereTheOneBeforeLeftIt(t *testing.T) {
	old, next := statetest.New("dev"), statetest.New("dev")
	family := func(s *statetest.State, typ, childName string) (parent, child *statetest.Resource) {
		parent = s.Custom(typ, "p", "p", object{"size": 1}, nil)
		return parent, s.CustomUnder(parent, "a:index:Rule", childName, "c", object{"size": 2}, nil)
	}
	oldParent, oldChild := family(old, "a:index:DbV2", "c")
	parent, child := family(next, "a:index:Db", "d")
	preview := previewOf(createStep(parent), createStep(child), deleteStep(oldChild), deleteStep(oldParent))
	same(t, "the edits", editsOf(pipe(t, preview, "explain", "--format", "json")),
		"retype --urn a:index:DbV2::p --to a:index:Db; rename --urn a:index:Db$a:index:Rule::c --to d")

	preview = previewOf(deleteStep(oldChild), deleteStep(oldParent))
	same(t, "a removal", editsOf(pipe(t, preview, "explain", "--format", "json")),
		"retain --urn a:index:DbV2::p; retain --under a:index:DbV2::p")
}

func TestManyRemovalsAreOneCauseAndSeveralCausesShareOneImport(t *testing.T) {
	s := statetest.New("dev")
	var steps []object
	for i := range 30 {
		steps = append(steps, deleteStep(s.Role(s.Root(), fmt.Sprint("role", i))))
	}
	old := s.Custom(statetest.Bucket, "old", "b", object{"bucket": "b"}, nil)
	renamed := *old
	renamed.URN = old.URN.Rename("new")
	t.Chdir(t.TempDir())
	write(t, "state.json", s.Export())
	write(t, "preview.json", previewOf(append(steps, createStep(&renamed), deleteStep(old))...))
	r := run(t, "explain", "preview.json", "--state", "state.json").exits(1).
		says("31 to delete, from 2 causes", "removed: real, in 30 resources", "and 10 more",
			"Then import the file: stack-doctor import state.json")
	same(t, "imports", strings.Count(r.stdout, "stack-doctor import"), 1)
	same(t, "commands that retain", strings.Count(r.stdout, "edit retain"), 4)
	same(t, "resources that they name", strings.Count(r.stdout, "--urn urn:pulumi:dev::shop::aws:iam"), 30)
}
