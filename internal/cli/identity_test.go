package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/state"
)

const (
	routeType    = "aws:ec2/route:Route"
	bucketV2Type = "aws:s3/bucketV2:BucketV2"
)

// stateOf returns the export of a state that build fills.
func stateOf(build func(*statetest.State)) []byte {
	s := statetest.New("dev")
	build(s)
	return s.Export()
}

// restoreFrom runs restore on two states.
func restoreFrom(t *testing.T, older, current []byte, flags ...string) result {
	path := filepath.Join(t.TempDir(), "older.json")
	write(t, path, older)
	return pipe(t, current, append([]string{"restore", "--from", path, "-o", "-"}, flags...)...)
}

func entryNamed(t *testing.T, export, name string) statetest.Resource {
	t.Helper()
	list := resources(t, []byte(export))
	i := slices.IndexFunc(list, func(r statetest.Resource) bool { return r.URN.Name() == name })
	if i < 0 {
		t.Fatalf("no %s in %s", name, export)
	}
	return list[i]
}

// oneEntry returns a state with one resource under a provider of its own.
func oneEntry(typ, name, provider string, settings, outputs object, changes ...func(*statetest.Resource)) []byte {
	return stateOf(func(s *statetest.State) {
		pkg, _, _ := strings.Cut(typ, ":")
		s.Provider(pkg, provider, settings)
		r := s.Custom(typ, name, "one", nil, outputs)
		for _, change := range changes {
			change(r)
		}
	})
}

func TestRestoreAddsNoSecondEntryForAnObject(t *testing.T) {
	west, east := object{"region": "eu-west-1"}, object{"region": "us-east-1"}
	route := oneEntry(routeType, "a", "default_6", west, nil)
	deleted := func(r *statetest.Resource) { r.Delete = true }
	replacing := func(r *statetest.Resource) { r.PendingReplacement = true }
	restoreFrom(t, route, oneEntry(routeType, "b", "default_7", west, nil)).refuses("is now managed as")
	restoreFrom(t, route, oneEntry(routeType, "b", "mine", nil, nil)).refuses("may now be managed as")
	restoreFrom(t, route, oneEntry(routeType, "b", "mine", west, nil, replacing)).refuses("is now managed as")
	restoreFrom(t, route, oneEntry(routeType, "b", "mine", nil, nil, deleted)).refuses("marked for deletion")
	restoreFrom(t, route, oneEntry("aws:vpc/path:Path", "a", "mine", west, nil)).refuses("may now be managed as")
	restoreFrom(t, route, oneEntry(routeType, "b", "mine", east, nil)).exits(0)

	bucket := oneEntry(bucketV2Type, "a", "default", nil, nil)
	restoreFrom(t, bucket, oneEntry(statetest.Bucket, "a", "default", nil, nil)).refuses("is now managed as")
	restoreFrom(t, bucket, oneEntry("aws:s3/bucketPolicy:BucketPolicy", "a", "default", nil, nil)).exits(0)
	for _, typ := range []string{"pulumi-nodejs:dynamic:Resource", "random:index/randomPet:RandomPet"} {
		restoreFrom(t, oneEntry(typ, "a", "default", nil, nil), oneEntry(typ, "b", "default", nil, nil)).
			refuses("managed as")
	}
}

func TestRestoreDoesNotDoubtAnEntryThatStoodBesideTheLostOne(t *testing.T) {
	s := statetest.New("dev")
	for _, profile := range []string{"test", "prod"} {
		provider := s.Provider("aws", profile+"-account", object{"profile": profile})
		s.Custom(routeType, profile, "one", nil, nil).Provider = statetest.Reference(provider)
	}
	older := s.Export()
	s.Resources = s.Resources[:len(s.Resources)-1]
	same(t, "restored", restoreFrom(t, older, s.Export()).exits(0).stdout, string(older))
}

func TestRestoreFollowsLinksToARenamedResource(t *testing.T) {
	family := func(parentType, parentName string, withChild bool) []byte {
		return stateOf(func(s *statetest.State) {
			parent := s.Custom(parentType, parentName, "logs", nil, nil)
			if withChild {
				statetest.Depend(s.Role(parent, "child"), "path", parent)
			}
		})
	}
	older := family(bucketV2Type, "logs", true)
	restored := restoreFrom(t, older, family(bucketV2Type, "audit", false), "--name", "child").exits(0)
	same(t, "restored", restored.stdout, string(family(bucketV2Type, "audit", true)))
	restoreFrom(t, older, family(statetest.Bucket, "logs", false), "--name", "child").refuses("the parent of")
}

func TestOverwriteAbandonsNoObject(t *testing.T) {
	in := func(region string, changes ...func(*statetest.Resource)) []byte {
		return oneEntry(routeType, "a", "default", nil, object{"region": region}, changes...)
	}
	replaced := in("west", func(r *statetest.Resource) { r.ID = "two" })
	restoreFrom(t, in("west"), replaced, "--overwrite", "--all").refuses("another ID now", "abandon")
	restoreFrom(t, in("west"), in("east"), "--overwrite", "--all").refuses("another place", "abandon")
}

func TestRestoreTakesNoNullSecrets(t *testing.T) {
	withPasswords := func(passwords ...object) []byte {
		return stateOf(func(s *statetest.State) {
			for i, password := range passwords {
				s.Custom("acme:index:Db", fmt.Sprint("db", i), fmt.Sprint("id", i), object{"password": password}, nil)
			}
		})
	}
	null := statetest.Plaintext[*string](nil)
	// The good secret keeps a scan of the result from seeing the null one.
	restoreFrom(t, withPasswords(null, null), withPasswords(statetest.Ciphertext("x"))).refuses("older state is null")
}

func TestOverwriteKeepsSecretsAndSafeguards(t *testing.T) {
	hidden := statetest.Ciphertext("x")
	older := stateOf(func(s *statetest.State) {
		values := object{
			"password": "SECRET-1", "pin": 1234, "size": "small", "nested": object{"deep": object{"key": "SECRET-2"}},
			"env":    []object{{"name": "MODE", "value": "public"}, {"name": "KEY", "value": "SECRET-3"}},
			"mixed":  object{"a": "SECRET-4", "b": hidden},
			"policy": `{"token":"SECRET-5"}`,
		}
		s.Custom("acme:index:Db", "db", "one", values, object{
			"password": "SECRET-1", "url": "db://me:SECRET-1@host", "__inputs": values, "extra": "SECRET-6",
			"__pulumi_raw_state_delta": object{"raw": "SECRET-1"},
		})
		s.Custom("acme:index:App", "lost", "two", object{"login": "SECRET-1"}, nil)
	})
	current := stateOf(func(s *statetest.State) {
		r := s.Custom("acme:index:Db", "db", "one", object{
			"password": hidden, "pin": hidden, "size": "large", "nested": object{"deep": object{"key": hidden}},
			"env":   []object{{"name": "KEY", "value": hidden}, {"name": "MODE", "value": "public"}},
			"mixed": hidden, "policy": object{"token": hidden},
		}, nil)
		r.Protect, r.RetainOnDelete = true, true
		r.AdditionalSecretOutputs = append(r.AdditionalSecretOutputs, "extra")
	})
	restored := restoreFrom(t, older, current, "--overwrite", "--all").exits(0)
	for line := range strings.Lines(restored.stdout + restored.stderr) {
		if strings.Contains(line, "SECRET") && !strings.Contains(line, `"plaintext"`) {
			t.Errorf("readable: %s", line)
		}
	}
	db := entryNamed(t, restored.stdout, "db")
	same(t, "the flags", fmt.Sprint(db.Protect, db.RetainOnDelete, db.AdditionalSecretOutputs), "true true [extra]")
	for key, want := range (object{
		"password": statetest.Plaintext("SECRET-1"), "pin": statetest.Plaintext(1234), "size": "small",
		"env": []object{{"name": "MODE", "value": "public"}, {"name": "KEY",
			"value": statetest.Plaintext("SECRET-3")}},
		"mixed": object{"a": statetest.Plaintext("SECRET-4"), "b": hidden},
	}) {
		same(t, key, fmt.Sprint(db.Inputs[key]), fmt.Sprint(want))
	}
	again := restoreFrom(t, older, []byte(restored.stdout), "--overwrite", "--all").exits(0)
	same(t, "a second run", again.stdout, restored.stdout)
}

func choicesOf(t *testing.T, export []byte, check string) []doctor.Choice {
	t.Helper()
	st, err := state.Parse(export)
	if err != nil {
		t.Fatal(err)
	}
	var choices []doctor.Choice
	for _, f := range doctor.Scan(st, doctor.Options{}) {
		if f.Check == check {
			choices = append(choices, f.Choices...)
		}
	}
	return choices
}

// Each rival has a mark in its outputs, and a child and a user that must outlive it.
func TestEachOptionKeepsOneEntryAndAllDependents(t *testing.T) {
	type rival struct{ name, id, region string }
	for what, c := range map[string]struct {
		check  string
		rivals []rival
		want   string // the mark that each option keeps
	}{
		"two IDs":     {"urn-duplicate", []rival{{"a", "one", ""}, {"a", "two", ""}}, "0 1"},
		"two regions": {"urn-duplicate", []rival{{"a", "one", "west"}, {"a", "one", "east"}}, "0 1"},
		"three objects": {"urn-duplicate", []rival{{"a", "one", "west"}, {"a", "one", "east"}, {"a", "two", ""}},
			"0 1 0 2"},
		"two owners": {"shared-id", []rival{{"a", "one", ""}, {"b", "one", ""}}, "0 1"},
	} {
		export := stateOf(func(s *statetest.State) {
			for i, rival := range c.rivals {
				r := s.Custom(routeType, rival.name, rival.id, nil, object{"mark": i, "region": rival.region})
				r.Protect = i == 1
				s.Role(r, fmt.Sprint("child", i)).Protect = true
				statetest.Depend(s.Role(s.Root(), fmt.Sprint("user", i)), "path", r)
			}
		})
		var kept []string
		for _, choice := range choicesOf(t, export, c.check) {
			result := edited(t, export, choice.Args...)
			for _, r := range resources(t, result) {
				if r.Type == routeType {
					kept = append(kept, fmt.Sprint(r.Outputs["mark"]))
				}
			}
			same(t, what+": entries", len(resources(t, result)), len(resources(t, export))-len(c.rivals)+1)
			same(t, what+": findings", fmt.Sprint(findings(t, result)), "[]")
		}
		same(t, what, strings.Join(kept, " "), c.want)
	}
}

func TestAnOptionForgetsOnlyItsOwnEntry(t *testing.T) {
	regions := []string{"west", "east", "north"}
	export := stateOf(func(s *statetest.State) {
		for i, region := range regions {
			s.Custom(routeType, "a", "one", nil, object{"region": region}).Delete = i > 0
		}
	})
	var left []string
	for _, choice := range choicesOf(t, export, "pending-delete") {
		export = edited(t, export, choice.Args...)
		left = append(left, names(t, export, "--type", routeType))
	}
	same(t, "after each option in turn", strings.Join(left, ", "), "a a, a")
}

func TestForgettingOneOfTwoOwnersAbandonsNothing(t *testing.T) {
	export := stateOf(func(s *statetest.State) {
		old := s.Custom(bucketV2Type, "old", "logs", object{"bucket": "logs"}, nil)
		old.Protect = true
		user := s.Role(s.Root(), "user")
		statetest.Depend(user, "path", old)
		kept := s.Custom(statetest.Bucket, "kept", "logs", object{"bucket": "logs"}, nil)
		statetest.Depend(kept, "bucket", old, user)
	})
	forget := []string{"edit", "forget", "--name", "old", "--include-protected", "--keep-dependents", "-o", "-"}
	done := pipe(t, export, forget...).exits(0).says("takes over protect")
	same(t, "abandoned", strings.Contains(done.stderr, "Abandoned"), false)
	same(t, "protect", entryNamed(t, done.stdout, "kept").Protect, true)
	same(t, "links that would close a cycle", len(entryNamed(t, done.stdout, "user").Dependencies), 0)
	pipe(t, export, append(forget, "--include-dependents")...).refuses("not both")
	pipe(t, export, "edit", "forget", "--name", "default", "--keep-dependents").refuses("without its provider")
}

func TestTwins(t *testing.T) {
	twins := func(change func(*statetest.State, *statetest.Resource)) []byte {
		return stateOf(func(s *statetest.State) {
			s.Provider("aws", "west", object{"region": "eu-west-1"})
			s.Provider("aws", "east", object{"region": "us-east-1"})
			change(s, s.Copy(s.Custom(routeType, "a", "one", nil, object{"region": ""})))
		})
	}
	stricter := twins(func(_ *statetest.State, twin *statetest.Resource) {
		twin.Protect, twin.RetainOnDelete = true,
			true
	})
	fixed := pipe(t, stricter, "fix", "--include-review", "-o", "-").exits(0).says("+ protect: true",
		"+ retainOnDelete: true")
	kept := entryNamed(t, fixed.stdout, "a")
	same(t, "the stricter flags", kept.Protect && kept.RetainOnDelete, true)

	for what, change := range map[string]func(*statetest.State, *statetest.Resource){
		"its outputs": func(_ *statetest.State, twin *statetest.Resource) { twin.Outputs["region"] = "us-east-1" },
		"its provider": func(s *statetest.State, twin *statetest.Resource) {
			twin.Provider = statetest.Reference(s.Resources[2])
		},
	} {
		export := twins(change)
		same(t, "in another region by "+what, findings(t, export)[0].Fix == nil, true)
		same(t, "options", len(choicesOf(t, export, "urn-duplicate")), 2)
	}
}

func TestAReplacedAttachmentIsNotDetached(t *testing.T) {
	export := stateOf(func(s *statetest.State) {
		ends := object{"role": "worker", "policyArn": "arn:aws:iam::aws:policy/ReadOnly"}
		old := s.Copy(s.Custom("aws:iam/rolePolicyAttachment:RolePolicyAttachment", "a", "worker-2026", ends, ends))
		old.ID, old.Delete = "worker-2025", true
	})
	pipe(t, export, "scan").exits(1).says("shared-id", "under a different ID")
	same(t, "fixed", strings.Contains(string(edited(t, export, "fix")), "worker-2025"), false)
}

func TestAnEmptySelectorIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	export := estate().Export()
	write(t, "older.json", export)
	for _, selector := range []string{"urn", "type", "name", "id", "under", "provider", "entry", "twins-of"} {
		for _, command := range []string{"edit forget --include-dependents --include-protected", "list",
			"restore --from older.json"} {
			pipe(t, export, append(strings.Fields(command), "--"+selector, "")...).
				refuses("--" + selector + " is empty")
		}
		for _, step := range []string{`retain: {%s: [x, ""]}`, "retain: {name: absent}\n    require: [{%s: ''}]"} {
			write(t, "m.yaml", "version: 1\nsteps:\n  - "+fmt.Sprintf(step, selector))
			pipe(t, export, "migrate", "m.yaml").refuses("--" + selector + " is empty")
		}
	}
	pipe(t, export, "fix", "--urn", "").refuses("--urn is empty")
}

func TestHistoryAndDiffFollowRenames(t *testing.T) {
	t.Chdir(t.TempDir())
	version := func(suffix, bucketType, provider string, routes ...string) []byte {
		return stateOf(func(s *statetest.State) {
			s.Provider("aws", provider, nil)
			s.Role(s.Add(s.Root(), statetest.Component, "api"+suffix), "worker")
			s.Custom(bucketType, "logs"+suffix, "logs", object{"bucket": "logs"}, nil)
			s.Custom("random:index/randomPet:RandomPet", "pet"+suffix, "fox", nil, object{"length": 1})
			for _, route := range routes {
				s.Custom(routeType, route, "id-"+route[:1], nil, nil)
			}
		})
	}
	versions := [][]byte{
		version("", bucketV2Type, "default_6", "a", "b"),
		version("2", statetest.Bucket, "default_7"),
		version("2", statetest.Bucket, "default_7", "b-imported"),
	}
	for i, export := range versions {
		write(t, fmt.Sprintf(".pulumi/history/shop/dev/dev-%d.checkpoint.json", i+1), statetest.Checkpoint("dev",
			export))
	}
	write(t, ".pulumi/stacks/shop/dev.json", statetest.Checkpoint("dev", versions[2]))
	update := decode[struct {
		Updates []struct{ Dropped, Commands []string }
	}](run(t, "history", ".", "--stack", "dev", "--format", "json").exits(0)).Updates[1]
	const prefix = "urn:pulumi:dev::shop::" + routeType + "::"
	same(t, "dropped", strings.Join(update.Dropped, " "), prefix+"a "+prefix+"b")
	if len(update.Commands) != 1 || strings.Count(update.Commands[0], "--urn") != 1 ||
		!strings.Contains(update.Commands[0], prefix+"a") {
		t.Errorf("want one restore, of a alone: %q", update.Commands)
	}

	write(t, "old.json", oneEntry(statetest.Bucket, "a", "default", nil, nil))
	pipe(t, oneEntry(bucketV2Type, "b", "default", nil, nil), "diff", "old.json", "-").says("1 renamed")
	pipe(t, oneEntry("aws:s3/bucketPolicy:BucketPolicy", "a", "default", nil, nil), "diff", "old.json", "-").
		says("0 renamed")
}
