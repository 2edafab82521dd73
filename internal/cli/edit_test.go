package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// estate is a component with two children, a protected resource that depends on one, and a delete copy.
func estate() *statetest.State {
	s := statetest.New("dev")
	s.Provider("aws", "default_6_1_0", object{"version": "6.1.0"})
	east := s.Provider("aws", "east", object{"region": "us-east-1"})
	api := s.Add(s.Root(), statetest.Component, "api")
	role := s.Role(api, "api-role")
	logs := s.CustomUnder(role, statetest.Bucket, "logs", "logs",
		object{"bucket": "logs", "key": statetest.Ciphertext("k"), "list": []int{1}},
		object{"bucket": "logs", "__pulumi_raw_state_delta": object{}})
	logs.Provider = statetest.Reference(east)
	user := s.Role(s.Root(), "user")
	statetest.Depend(user, "path", role)
	old := s.Copy(user)
	user.Protect, old.Delete, old.ID = true, true, "user-old"
	return s
}

func names(t *testing.T, export []byte, selectors ...string) string {
	t.Helper()
	var found []string
	listed := pipe(t, export, append([]string{"list", "--format", "json"}, selectors...)...).exits(0)
	for _, r := range decode[struct{ Resources []struct{ Name string } }](listed).Resources {
		found = append(found, r.Name)
	}
	return strings.Join(found, " ")
}

func TestSelectors(t *testing.T) {
	export := estate().Export()
	for selectors, want := range map[string]string{
		"--type aws:*":             "api-role logs user user",
		"--type aws:* --name api*": "api-role",
		"--name logs --name east":  "east logs",
		"--under api":              "api-role logs",
		"--provider east":          "logs",
		"--pending-delete":         "user",
		"--id user-old --id logs":  "logs user",
		"--urn urn:pulumi:dev::shop::shop:index:Service::api": "api",
	} {
		same(t, selectors, names(t, export, strings.Fields(selectors)...), want)
	}
	pipe(t, export, "list", "--name", "lgos").refuses("Did you mean", "Bucket::logs")
	pipe(t, export, "list", "--format", "tree").
		says("├─ api (shop:index:Service) │ └─ api-role (aws:iam/role:Role) │ └─ logs")
	same(t, "urns", pipe(t, export, "list", "--format", "urns", "--name", "api").stdout,
		"urn:pulumi:dev::shop::shop:index:Service::api\n")
}

func TestRefusedEditsEmitNothing(t *testing.T) {
	for args, cause := range map[string]string{
		"retain":             "needs a selector",
		"retain --name nope": "no resource matches",
		"rename --name api":  "needs --to",
		"retain --urn urn:pulumi:dev::shop::shop:index:Service::api --urn typo": "no resource has the URN typo",
		"forget --name api":                                "--include-dependents",
		"forget --name east":                               "1 dependent",
		"forget --name api --include-dependents":           "--include-protected",
		"rename --name east --to default_6_1_0":            "collision",
		"rename --type aws:* --to x":                       "one resource",
		"rename --name shop-dev --to x":                    "restack",
		"reparent --name api --to logs":                    "below the selection",
		"reparent --name api --to user":                    "dependency-cycle",
		"reparent --name api --to nope":                    "no suitable resource",
		"retype --name logs --to Bucket":                   "not a type",
		"retype --name east --to a:b:C":                    "provider",
		"restack --to-stack org/x":                         "own name",
		"restack":                                          "needs --to-stack",
		"provider --name logs --to api":                    "must be a provider of aws",
		"provider-version --name east --to latest":         "takes a version",
		"set --name logs --path bucket --value x":          "must start with inputs",
		"set --name logs --path inputs.a":                  "one of --value",
		"set --name logs --path inputs.a --json {":         "invalid JSON",
		"set --name logs --path inputs.key.a --value x":    "is a secret",
		"set --name logs --path inputs.bucket.a --value x": "is a string",
		"set --name logs --path inputs.list[5] --value x":  "no place",
		"set --name logs --path inputs.list[*] --value x":  "wildcard",
		"set --name logs --path inputs.no[0].a --value x":  "no array",
		"unset --name logs --path inputs.nope":             "no selected resource has",
		"unset --name api-role --path inputs.name":         "new error, autoname-missing",
	} {
		command := slices.Concat([]string{"edit"}, strings.Fields(args), []string{"-o", "-"})
		pipe(t, estate().Export(), command...).refuses(cause)
	}
}

func TestEditsGiveWhatPulumiWouldWrite(t *testing.T) {
	const logs, user, old = 5, 6, 7
	for args, change := range map[string]func(*statetest.State){
		"retain --name logs":        func(s *statetest.State) { s.Resources[logs].RetainOnDelete = true },
		"protect --off --name user": func(s *statetest.State) { s.Resources[user].Protect = false },
		"forget --id user-old":      func(s *statetest.State) { s.Resources = s.Resources[:old] },
		"forget --name api --include-dependents --include-protected": func(s *statetest.State) {
			s.Resources = s.Resources[:3]
		},
		"provider --name user --to east": func(s *statetest.State) {
			s.Resources[user].Provider = s.Resources[logs].Provider
			s.Resources[old].Provider = s.Resources[logs].Provider
		},
		`set --name logs --path inputs.ports["8080"]["a.b*"] --json [1,{"x":"<"}]`: func(s *statetest.State) {
			s.Resources[logs].Inputs["ports"] = object{"8080": object{"a.b*": []any{1, object{"x": "<"}}}}
		},
		"set --name logs --path inputs.list[1] --json 2": func(s *statetest.State) {
			s.Resources[logs].Inputs["list"] = []int{1, 2}
		},
		"set --name logs --path inputs.key --value new": func(s *statetest.State) {
			s.Resources[logs].Inputs["key"] = statetest.Plaintext("new")
		},
		"set --name logs --path outputs.key --value new": func(s *statetest.State) {
			s.Resources[logs].Outputs = object{"bucket": "logs", "key": statetest.Plaintext("new")}
		},
		"unset --name logs --path inputs.key --path inputs.list[0]": func(s *statetest.State) {
			s.Resources[logs].Inputs = object{"bucket": "logs", "list": []int{}}
		},
	} {
		want := estate()
		change(want)
		for layout, export := range statetest.Layouts(estate().Export()) {
			got := edited(t, export, append([]string{"edit"}, strings.Fields(args)...)...)
			same(t, args+", "+layout, string(got), string(statetest.Layouts(want.Export())[layout]))
		}
	}
	upgraded := edited(t, estate().Export(), "edit", "provider-version", "--name", "default*", "--to", "v7.2.0")
	upgrade := strings.NewReplacer("aws::default_6_1_0", "aws::default_7_2_0", "6.1.0", "7.2.0")
	same(t, "provider-version", string(upgraded), upgrade.Replace(string(estate().Export())))
}

func TestRenamingThereAndBackGivesTheSameBytes(t *testing.T) {
	for seed := range 150 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		r, name := statetest.Pick(random, s.Resources[1:]), statetest.Pick(random, statetest.AwkwardNames)
		export := statetest.Layouts(s.Export())[statetest.Pick(random, []string{"export", "minified", "crlf"})]
		there := edited(t, export, "edit", "rename", "--urn", string(r.URN), "--to", name)
		if slices.ContainsFunc(resources(t, there), func(other statetest.Resource) bool { return other.URN == r.URN }) {
			t.Fatalf("seed %d: %s is still there", seed, r.URN)
		}
		pipe(t, there, "list", "--under", string(r.URN)).exits(2)
		back := edited(t, there, "edit", "rename", "--urn", string(r.URN.Rename(name)), "--to", r.URN.Name())
		moved := edited(t, export, "edit", "restack", "--to-stack", "prod", "--to-project", "store")
		if !bytes.Equal(back, export) || bytes.Contains(moved, []byte("urn:pulumi:dev")) ||
			!bytes.Equal(edited(t, moved, "edit", "restack", "--to-stack", "dev", "--to-project", "shop"), export) {
			t.Fatalf("seed %d: a URN was missed, or the bytes differ", seed)
		}
	}
}

func TestMigrations(t *testing.T) {
	t.Chdir(t.TempDir())
	export := estate().Export()
	migration := func(steps string) []string {
		write(t, "m.yaml", "version: 1\nsteps:\n"+steps)
		return []string{"migrate", "m.yaml", "-o", "-"}
	}
	args := migration(`
  - rename: {name: logs, to: 1.10}
    require: [{type: "aws:s3/*", count: 1, path: inputs.bucket, equals: logs}, {name: "1.10", count: 0}]
  - retain: {name: ["1.10", absent]}
  - forget: {name: never-there}
  - unset: {all: true, path: inputs.list}`)
	migrated := pipe(t, export, args...).exits(0).
		says("Step 2 (retain, line 6): changes 1 resource.", "Step 3 (forget, line 7): nothing to do").stdout
	pipe(t, []byte(migrated), "list", "--name", "1.10").says("retainOnDelete")
	same(t, "a second run", pipe(t, []byte(migrated), args...).exits(0).stdout, migrated)
	pipe(t, export, "migrate", "m.yaml", "--check").exits(1)
	pipe(t, []byte(migrated), "migrate", "m.yaml", "--check").exits(0).says("Nothing to change")

	for steps, cause := range map[string]string{
		"  - retain: {name: logs}\n  - forget: {name: api}":     "step 2 (forget, line 4)",
		"  - retain: {name: logs}\n  - retain:\n      label: x": `line 5: unknown key "label"`,
		"  - frob: {}":                                      `line 3: unknown key "frob"`,
		"  - retain: {name: []}":                            "line 3: expected a single value",
		"  - retain: {name: a, name: b}":                    "repeated",
		"  - retain: {all: true, off: maybe}":               "true or false",
		"  - retain: {all: true}\n    protect: {all: true}": "one verb",
		"  - retain: {name: logs}\n    require: [{name: user, count: 1}]": "precondition at line 4 fails: " +
			"it matches 2 resources",
		"  - reparent: {name: logs, to: absent}":                                   "no suitable resource",
		"  - forget: {name: logs}\n  - rename: {name: api, to: logs}":              "not idempotent",
		"  - retain: {all: true}\n---\nversion: 1":                                 "second YAML document",
		"  - set: {name: logs, path: inputs.a, json: {b: 1}}":                      "JSON text in quotes",
		"  - retain: {name: logs}\n    require: [{name: logs, path: inputs.nope}]": "inputs.nope",
	} {
		pipe(t, export, migration(steps)...).refuses(cause)
	}
	write(t, "m.yaml", "version: 2\nfuture: []")
	pipe(t, export, "migrate", "m.yaml").refuses("line 1: this stack-doctor reads version 1")
}

func TestAMigrationCountsEachStepAndGivesACaveatOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "m.yaml", `version: 1
steps:
  - forget: {name: logs}
  - retain: {name: user}
  - retain: {name: api-role}`)
	done := pipe(t, estate().Export(), "migrate", "m.yaml").exits(0).says(
		"Step 1 (forget, line 3): changes 1 resource.",
		"Step 2 (retain, line 4): changes 2 resources.",
		"Step 3 (retain, line 5): changes 1 resource.")
	same(t, "caveats", strings.Count(done.stdout, "If the resources stay"), 1)
}

func TestRestore(t *testing.T) {
	t.Chdir(t.TempDir())
	older := estate().Export()
	write(t, "older.json", statetest.Checkpoint("dev", older))
	without := func(indexes ...int) *statetest.State {
		s := estate()
		for _, i := range slices.Backward(indexes) {
			s.Resources = slices.Delete(s.Resources, i, i+1)
		}
		return s
	}
	restore := []string{"restore", "--from", "older.json", "-o", "-"}
	logs := pipe(t, without(2, 3, 4, 5).Export(), append(restore, "--name", "logs")...).exits(0)
	same(t, "with its provider and parents", logs.stdout, string(older))
	same(t, "without a selector", pipe(t, without(2, 5).Export(), restore...).exits(0).stdout, string(older))
	refilled := edited(t, without(0, 1, 2, 3, 4, 5, 6, 7).Export(), restore[:3]...)
	same(t, "into an emptied stack", names(t, refilled), "shop-dev default_6_1_0 east api api-role logs user")
	pipe(t, without(4, 5, 6, 7).Export(), append(restore, "--name", "user")...).exits(0).says("loses its link")

	changed := estate()
	statetest.LoseName(changed.Resources[4])
	pipe(t, changed.Export(), append(restore, "--name", "api-role")...).exits(0).says("--overwrite replaces them")
	pipe(t, changed.Export(), restore...).exits(0).says("add --overwrite", "api-role")
	orphaned := pipe(t, without(2).Export(), append(restore, "--name", "logs", "--overwrite")...).exits(0)
	same(t, "--overwrite, of an entry that only lacks its provider", orphaned.stdout, string(older))
	overwritten := pipe(t, changed.Export(), append(restore, "--name", "api-role", "--overwrite")...).exits(0)
	same(t, "--overwrite", overwritten.stdout, string(older))

	rekeyed, moved := without(5), without(5)
	rekeyed.Salt, moved.Resources[2].ID, moved.Resources[2].Inputs = "another", "new", object{"region": "us-west-2"}
	pipe(t, rekeyed.Export(), restore...).refuses("different key")
	pipe(t, moved.Export(), restore...).refuses("other settings")
	pipe(t, edited(t, older, "edit", "rename", "--name", "logs", "--to", "audit"), restore...).refuses("now managed as")
	pipe(t, statetest.New("prod").Export(), restore...).refuses("restack")
}

func TestDiff(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old.json", estate().Export())
	changes := func(export []byte) string {
		return fmt.Sprint(decode[struct {
			Changes []struct {
				Kind       string
				Properties []struct{ Path, Old, New string }
			}
		}](pipe(t, export, "diff", "old.json", "-", "--format", "json").exits(1)).Changes)
	}
	s := estate()
	slices.Reverse(s.Resources)
	s.Resources[2].Inputs["key"] = statetest.Ciphertext("again")
	s.Resources[2].SourcePosition = "main.go"
	s.Manifest.Version = "v4"
	pipe(t, statetest.Layouts(s.Export())["minified"], "diff", "old.json", "-").exits(0).
		says("No differences", "cannot be compared")

	s = estate()
	s.Resources[5].Inputs["list"], s.Resources = []int{0, 1}, s.Resources[:7]
	s.Role(s.Root(), "new")
	same(t, "changes", changes(s.Export()), "[{changed [{inputs.list[0] (absent) 0}]} {added []} {removed []}]")
	renamed := edited(t, estate().Export(), "edit", "rename", "--name", "api", "--to", "web")
	same(t, "a renamed component", changes(renamed), "[{renamed []}]")
	retyped := edited(t, estate().Export(), "edit", "retype", "--name", "logs", "--to", "aws:s3/b:B")
	same(t, "a new type", changes(retyped),
		`[{renamed [{type "aws:s3/bucket:Bucket" "aws:s3/b:B"}]}]`)
}
