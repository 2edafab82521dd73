package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func (r result) saysTimes(want int, texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if got := strings.Count(r.output(), text); got != want {
			r.t.Fatalf("want %q %d times, not %d, from %s", text, want, got, r)
		}
	}
	return r
}

// A userMaker adds a resource that links to a role.
type userMaker func(s *statetest.State, role *statetest.Resource, name string)

// lostRoles returns a state in which each of some roles has a user, and the same state without those roles.
func lostRoles(count int, newUser userMaker) (whole, damaged []byte) {
	s := statetest.New("dev")
	for i := range count {
		newUser(s, s.Role(s.Root(), fmt.Sprint("lost", i)), fmt.Sprint("user", i))
	}
	whole = s.Export()
	s.Resources = slices.DeleteFunc(s.Resources, func(r *statetest.Resource) bool {
		return strings.HasPrefix(r.URN.Name(), "lost")
	})
	return whole, s.Export()
}

func addDependent(s *statetest.State, role *statetest.Resource, name string) {
	statetest.Depend(s.Role(s.Root(), name), "path", role)
}

func addChild(s *statetest.State, role *statetest.Resource, name string) { s.Role(role, name) }

func TestLostResourcesGetTheirAdviceOnceAndOneRestore(t *testing.T) {
	const count = 30 // more than a report lists
	for warning, newUser := range map[string]userMaker{
		"this change drops the links to 30 missing resources.":        addDependent,
		"this change adds only a placeholder for 30 missing parents.": addChild,
	} {
		t.Chdir(t.TempDir())
		whole, damaged := lostRoles(count, newUser)
		write(t, "OLDER.json", whole)
		write(t, "state.json", damaged)
		same(t, "arguments of a finding's own restore", len(strings.Fields(findings(t, damaged)[0].Commands[0])), 8)

		var last result
		for _, command := range []string{"scan", "fix --include-review", "fix --include-review --write"} {
			last = run(t, strings.Fields(command)...).saysTimes(count, "--urn ").saysTimes(1,
				"To do:", "stack-doctor restore", "leave out any that your program no longer has", "is a dry run")
			if command != "scan" {
				last.says(warning, "restore it before the next update").saysTimes(0, "`stack-doctor fix")
			}
		}
		_, restore, _ := strings.Cut(last.stdout, "stack-doctor restore")
		restore, _, _ = strings.Cut(restore, "\n")
		run(t, strings.Fields("restore --write"+restore)...).exits(0).says("This restores 30 entries")
	}
}

func TestALinkToALostParentIsNotSaidToBeDropped(t *testing.T) {
	_, damaged := lostRoles(1, func(s *statetest.State, role *statetest.Resource, name string) {
		statetest.Depend(s.Role(role, name), "path", role)
	})
	pipe(t, damaged, "fix", "--include-review").exits(0).
		saysTimes(1, "placeholder for 1 missing parent", "stack-doctor restore").saysTimes(0, "drops the links")
}

func TestFixSaysWhatItLeaves(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Role(s.Root(), "r")
	s.Resources = slices.Delete(s.Resources, 1, 2) // its provider
	write(t, "state.json", s.Export())
	for _, args := range [][]string{{"fix"}, {"fix", "--write"}} {
		run(t, args...).exits(1).says("fix cannot repair 1 error.", "state.json still has 1 error.").
			saysTimes(0, "Nothing to change")
	}
	run(t, "scan").exits(1).says("Follow the advice above.").saysTimes(0, "one of the options")

	_, fixable := shop()
	pipe(t, fixable, "fix", "--no-repairs").exits(1).saysTimes(0, "cannot repair")

	write(t, "state.json", read(t, repository, "fixtures", "pending-delete", "state.json"))
	run(t, "fix").exits(0).says("To see the warnings, run `stack-doctor scan state.json`.")
}

func TestARepairIsSaidOnceUnlessVerbose(t *testing.T) {
	file := filepath.Join(repository, "fixtures", "autoname-providers", "state.json")
	run(t, "scan", file).says("Repair: copy each name from the outputs into the input shown above (safe) error")
	run(t, "scan", file, "--verbose").says("into inputs.accountName, and set __createBeforeDelete (safe)")
}

func TestARefusalHasItsWayOutFirstAndAURNOnEachLine(t *testing.T) {
	whole, _ := lostRoles(12, addDependent)
	protected := edited(t, whole, "edit", "protect", "--all")
	for command, wayOut := range map[string]string{
		"forget --name lost*":        "add --include-dependents",
		"forget --name user*":        "add --include-protected",
		"rename --name user* --to x": "select one resource",
	} {
		refused := pipe(t, protected, strings.Fields("edit "+command)...).exits(2)
		first, _, _ := strings.Cut(refused.stderr, "\n")
		isListed := strings.Count(refused.says("and 2 more").stderr, "\n    urn:") == 10
		if !strings.Contains(first, wayOut) || strings.Contains(first, "urn:") || !isListed {
			t.Errorf("want %q and then the URNs from %s", wayOut, refused)
		}
	}
}

func TestADiffShowsWhichElementOfASetWent(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	write(t, "old.json", healthy)
	write(t, "new.json", damaged)
	run(t, "diff", "old.json", "new.json").exits(1).says(`- inputs.__defaults[0]: "name"`)
	run(t, "diff", "new.json", "old.json").exits(1).says(`+ inputs.__defaults[0]: "name"`)
	run(t, "diff", "old.json", "new.json", "--format", "json").exits(1).says(`"inputs.__defaults"`)
}

func TestTwoObjectsWithOneIDAreToldApart(t *testing.T) {
	inRegions := func(east, west statetest.Map) []byte {
		s := statetest.New("dev")
		eastern, western := s.Provider("aws", "east", east), s.Provider("aws", "west", west)
		first := s.Custom("aws:sqs/queue:Queue", "q", "one", nil, nil)
		first.Provider = statetest.Reference(eastern)
		s.Copy(first).Provider = statetest.Reference(western)
		return s.Export()
	}
	east := statetest.Map{"region": "us-east-1"}
	pipe(t, inRegions(east, statetest.Map{"region": "us-west-2"}), "scan").says(`both have the ID "one"`,
		`the provider east with the region "us-east-1"`, `the provider west with the region "us-west-2"`)
	pipe(t, inRegions(east, statetest.Map{"region": statetest.Plaintext("us-west-2")}), "scan").
		says("the provider west with the region [secret]").saysTimes(0, "us-west-2")

	s := statetest.New("dev")
	s.Custom("aws:sqs/queue:Queue", "q", "one", nil, statetest.Map{"region": "us-east-1"})
	s.Custom("aws:sqs/queue:Queue", "q", "one", nil, statetest.Map{"region": "us-west-2"})
	pipe(t, s.Export(), "scan").says(`this one has the region "us-west-2", and that one has the region "us-east-1"`)
}

func TestHelpNamesTheOneCheckThatAWriteCanSkip(t *testing.T) {
	for _, command := range []string{"edit forget", "migrate", "restore", "import"} {
		run(t, strings.Fields(command+" --help")...).says("the only CHECK to skip is secret-null")
	}
	healthy, _ := shop()
	pipe(t, healthy, "edit", "protect", "--all", "--skip", "secret-null,id-missing", "--skip", "shared-id").exits(0)
}

func TestAnUnknownCheckMayBeACauseOfExplain(t *testing.T) {
	run(t, "checks", "provider-changed").refuses("unknown check", "docs/runbook.md")
}
