package cli

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// linked are roles that differ only in how they refer to each other.
var linked = []declared{
	declareRole("logs"), declareRole("backups"),
	declareRole("orders", "target", "s3://${logs.name}-archive/x"),
	declareRole("audit", "target", "s3://${backups.name}-archive/x"),
	declareRole("reader", "target", "${orders.arn}"),
	declareRole("writer", "target", "${audit.arn}"),
}

func eachOf(program []declared, change func(declared) declared) []declared {
	changed := make([]declared, len(program))
	for i, d := range program {
		changed[i] = change(d)
	}
	return changed
}

func TestResourcesThatReferToEachOtherMoveAsOne(t *testing.T) {
	for name, rename := range map[string]func(string) string{
		"the same names":   func(name string) string { return name },
		"parent's prefix":  func(name string) string { return "store-" + name },
		"another prefix":   func(name string) string { return "data" + strings.ToUpper(name[:1]) + name[1:] },
		"a suffix instead": func(name string) string { return name + "_v2" },
	} {
		t.Run(name, func(t *testing.T) {
			moved := eachOf(linked, func(d declared) declared { return d.as(rename(d.name)).under("store") })
			r := newRefactor(linked, append([]declared{declareGroup("store")}, moved...))
			r.wantMigrated(t)
			for _, preview := range [][]byte{r.json(), r.diff()} {
				r.explain(t, preview).says("6 to delete, from 1 cause", "renamed: real, in 6 resources").
					saysTimes(6, "aliases: [").saysTimes(1, "edit reparent").saysTimes(0, "no longer")
				inJSON := causes(r.explain(t, preview, "--format", "json"))
				same(t, "renames in JSON", strings.Count(inJSON, "renamed"), 6)
			}
		})
	}
}

// chainOf returns a refactor in which only the references tell the resources apart.
func chainOf(length int) refactor {
	before := []declared{declareRole("r0")}
	for i := 1; i < length; i++ {
		reference := fmt.Sprintf("${r%d.%s}", i-1, []string{"name", "arn"}[i%2])
		before = append(before, declareRole(fmt.Sprint("r", i), "target", reference))
	}
	return newRefactor(before, eachOf(before, func(d declared) declared { return d.as("x" + d.name) }))
}

func TestAChainOfReferencesIsFollowedToItsEnd(t *testing.T) {
	r := chainOf(40)
	if keys := r.misplaced(t, r.migrate(t, r.json())); keys != nil {
		t.Errorf("%q are not moved", keys)
	}
}

func BenchmarkExplainARefactor(b *testing.B) {
	for _, length := range []int{1000, 10000} {
		preview, args := string(chainOf(length).json()), []string{"explain", "--format", "migration"}
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				var out strings.Builder
				Run(b.Context(), args, strings.NewReader(preview), &out, &out)
				if renames := strings.Count(out.String(), "- rename:"); renames != length {
					b.Fatalf("the migration has %d renames", renames)
				}
			}
		})
	}
}

func TestEditsComeInAnOrderThatWorks(t *testing.T) {
	a, b := declareRole("a", "note", "a"), declareRole("b", "note", "b")
	outer, inner := declareGroup("outer"), declareGroup("inner").ofType("shop:index:Part")
	other := outer.ofType("shop:index:Other")
	stays := declareRole("stays", "note", "stays")
	for name, programs := range map[string][2][]declared{
		"into two new levels":    {{a, b}, {outer, inner.under("outer"), a.under("inner"), b.under("outer")}},
		"into a new inner level": {{outer, a.under("outer")}, {outer, inner.under("outer"), a.under("inner")}},
		"out of a component":     {{outer, a.under("outer"), b.under("outer")}, {a, b}},
		"a component's type":     {{outer, a.under("outer")}, {other, a.under("outer").as("c")}},
		"a component and a child": {
			{outer, a.under("outer").as("outer-a")}, {outer.as("top"), a.under("outer").as("top-a")},
		},
		"child and parent swap": {{a, b.under("a")}, {b, a.under("b")}},
		"one child leaves": {
			{outer, a.under("outer"), b.under("outer")}, {b, inner, outer.under("inner"), a.under("outer")},
		},
		"a child is removed": {
			{outer, a.under("outer"), b.under("outer")}, {other, a.under("outer")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRefactor(programs[0], programs[1])
			r.wantCommandsWork(t)
			if keys := r.misplaced(t, r.migrate(t, r.json())); keys != nil {
				t.Errorf("%q are not moved by\n%s", keys, read(t, "m.yaml"))
			}
			if keys := r.misplaced(t, r.migrate(t, r.diff(), "--state", "state.json")); keys != nil {
				t.Errorf("from the diff, %q are not moved by\n%s", keys, read(t, "m.yaml"))
			}
		})
	}
	t.Run("both direct ways are taken", func(t *testing.T) {
		taken := []declared{outer, stays.as("b"), declareRole("other", "note", "other").as("a").under("outer")}
		r := newRefactor(append(slices.Clone(taken), a), append(slices.Clone(taken), a.as("b").under("outer")))
		r.wantCommandsWork(t)
		r.explain(t, r.json(), "--state", "state.json").says("--to a-to-b")
	})
}

// randomTree gives each resource a random name, type and parent. Only its note tells which it is.
func randomTree(random *rand.Rand, size int, version string) []declared {
	var program []declared
	for _, i := range random.Perm(size) {
		key := fmt.Sprint("k", i)
		d := declareRole(key, "note", key)
		if i%3 == 0 {
			d = declareGroup(key).ofType(fmt.Sprint("shop:index:Group", random.IntN(2)))
		}
		if random.IntN(2) == 0 {
			d.name += version
		}
		groups := slices.DeleteFunc(slices.Clone(program), func(d declared) bool { return !d.isComponent() })
		if at := random.IntN(len(groups) + 1); at < len(groups) {
			d.parent = groups[at].key
		}
		program = append(program, d)
	}
	return program
}

func TestAnyRefactorMovesEachObjectOrSaysWhyNot(t *testing.T) {
	const rounds = 25
	whole := 0
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 11))
		r := newRefactor(randomTree(random, 9, "old"), randomTree(random, 9, "new"))
		left := r.misplaced(t, r.migrate(t, r.json(), "--state", "state.json"))
		migration := string(read(t, "m.yaml"))
		if left != nil && !strings.Contains(migration, "# No step:") {
			t.Fatalf("seed %d: %q are not moved by\n%s", seed, left, migration)
		}
		if left == nil {
			whole++
			r.wantCommandsWork(t)
		}
	}
	if whole < rounds*9/10 {
		t.Errorf("only %d of %d refactors are migrated whole", whole, rounds)
	}
}

const rolePrefix = "urn:pulumi:dev::shop::" + statetest.Role + "::"

func TestWhatIsNotCertainIsACommentThatNamesTheCandidates(t *testing.T) {
	a, changed, group := declareRole("a", "note", "one"), declareRole("a", "note", "two"), declareGroup("g")
	x, y := declareRole("x", "note", "x"), declareRole("y", "note", "y")
	for name, c := range map[string]struct {
		before, after []declared
		says          string
	}{
		"two fit":         {[]declared{a}, []declared{a.as("b"), a.as("c")}, "Role::b, " + rolePrefix + "c"},
		"an input change": {[]declared{a}, []declared{group, changed.under("g")}, "differ in note"},
		"a namesake": {
			[]declared{a}, []declared{group, changed.as("g-a").under("g"), declareRole("z", "note", "one")},
			"Group$aws:iam/role:Role::g-a",
		},
		"a child of a removed parent": {
			[]declared{group, a.under("g")}, []declared{changed}, "differ in note",
		},
		"another source": {
			[]declared{x, y, declareRole("a", "target", "${x.name}")},
			[]declared{x, y, declareRole("b", "target", "${y.name}")},
			"differ in target",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRefactor(c.before, c.after)
			for _, preview := range [][]byte{r.json(), r.diff()} {
				r.explain(t, preview).says("may have been renamed or moved", c.says).saysTimes(0, "edit rename")
				migration := r.explain(t, preview, "--format", "migration")
				migration.stdout = strings.ReplaceAll(migration.stdout, "\n#", "")
				migration.says("Not certain: "+urnOf(r.old["a"]), c.says).saysTimes(0, "- re")
			}
		})
	}
}

func TestOnlyALikelyRemovalIsAdvisedToRetainItsObject(t *testing.T) {
	a, changed := declareRole("a", "note", "one"), declareRole("a", "note", "two")
	moved := newRefactor([]declared{a}, []declared{declareGroup("g"), changed.under("g")})
	moved.explain(t, moved.json()).says(`aliases: ["`+rolePrefix+`a"]`).saysTimes(0, "edit retain")
	other := newRefactor([]declared{a}, []declared{changed.as("z")})
	other.explain(t, other.json()).says("Role::z", "edit retain")
}

func TestAParentThatOnlyAnUpdateCreatesTakesAnAlias(t *testing.T) {
	a := declareRole("a", "note", "one")
	r := newRefactor([]declared{a}, []declared{declareRole("owner").ofType(statetest.Bucket), a.under("owner")})
	for _, preview := range [][]byte{r.json(), r.diff()} {
		r.explain(t, preview).says("aliases: [", "which only an update can put in the state").
			saysTimes(0, "stack-doctor edit")
		r.explain(t, preview, "--format", "migration").says("# No step:").saysTimes(0, "reparent")
	}
}

func TestAnEditThatWouldBeRefusedOrMoveAnotherResourceIsNotAdvised(t *testing.T) {
	a, group := declareRole("a", "note", "one"), declareGroup("g")
	cycle := newRefactor([]declared{a, group}, []declared{group, a.under("g")})
	statetest.Depend(cycle.old["g"], "role", cycle.old["a"])

	// b keeps its URN under another component of the old type.
	b, twin := declareRole("b", "note", "two"), declareGroup("twin")
	stays := newRefactor([]declared{twin, group, a.under("g"), b.under("g")},
		[]declared{twin, group.ofType("shop:index:Other"), a.under("g"), b.under("twin")})

	for obstacle, r := range map[string]*refactor{"g still depends on it": &cycle, "would also move b": &stays} {
		r.explain(t, r.json(), "--state", "state.json").says("aliases: [", obstacle).saysTimes(0, "stack-doctor edit")
	}
}

func TestAResourceIsNotTakenForOneOfAnotherTypeOrProvider(t *testing.T) {
	a := declareRole("a", "note", "one")
	r := newRefactor([]declared{a}, []declared{a.ofType(statetest.Bucket)})
	same(t, "another type", causes(r.explain(t, r.json(), "--format", "json")), "removed a")

	fixed := declareRole("a", "name", "fixed")
	r = newRefactor([]declared{fixed}, []declared{fixed.as("b")})
	r.next["a"].Provider = statetest.Reference(r.after.Provider("aws", "west", object{"region": "us-west-2"}))
	r.explain(t, r.json()).says("renamed: uncertain", "different providers").
		saysTimes(0, "stack-doctor edit", "same-object")
}

func TestARenameThatKeepsItsObjectIsAHazard(t *testing.T) {
	const attachment, policy = "aws:iam/rolePolicyAttachment:RolePolicyAttachment", "aws:iam/rolePolicy:RolePolicy"
	const hazard = "renamed [same-object]"
	const service = "kubernetes:core/v1:Service"
	in := func(namespace string, port int) object {
		return object{"metadata": object{"name": "web", "namespace": namespace}, "port": port}
	}
	named := func(key, value string) object { return object{"name": "x", key: value} }
	ends := object{"role": "r", "policyArn": "arn:p"}
	for name, c := range map[string]struct {
		typ, id       string
		before, after object
		want          string
	}{
		"a fixed name":           {statetest.Role, "x", object{"name": "x"}, named("note", "new"), hazard},
		"another name":           {statetest.Role, "x", object{"name": "x"}, object{"name": "y"}, "removed []"},
		"another role's":         {policy, "r:x", named("role", "r"), named("role", "s"), "removed []"},
		"a part of the ID":       {"a:index:Db", "one/x", named("server", "one"), named("server", "two"), "removed []"},
		"one namespace":          {service, "a/web", in("a", 80), in("a", 81), hazard},
		"another namespace":      {service, "a/web", in("a", 80), in("b", 80), "removed []"},
		"a name that may repeat": {"a:index:Api", "k3j2", object{"name": "x"}, object{"name": "x"}, "renamed []"},
		"an attachment":          {attachment, "r-2026", ends, ends, hazard},
		"a bucket's policy": {
			"aws:s3/bucketPolicy:BucketPolicy", "b", object{"bucket": "b"}, object{"bucket": "b"}, hazard,
		},
	} {
		s := statetest.New("dev")
		old, next := s.Custom(c.typ, "a", c.id, c.before, nil), s.Custom(c.typ, "b", "", c.after, nil)
		cause := decode[struct {
			Causes []struct {
				Kind    string
				Hazards []string
			}
		}](pipe(t, previewOf(createStep(next), deleteStep(old)), "explain", "--format", "json")).Causes[0]
		same(t, name, fmt.Sprint(cause.Kind, " ", cause.Hazards), c.want)
	}
}

func TestKubernetesObjectsMoveWithTheNamesThatTheyReferTo(t *testing.T) {
	objects := func(s *statetest.State, parent *statetest.Resource, prefix, suffix string) []*statetest.Resource {
		var all []*statetest.Resource
		add := func(typ, name string, spec object) {
			metadata := object{"name": prefix + name + suffix, "annotations": object{"pulumi.com/autonamed": "true"}}
			inputs := object{"metadata": metadata, "spec": spec}
			all = append(all, s.CustomUnder(parent, typ, prefix+name, "", inputs, nil))
		}
		add("kubernetes:core/v1:ConfigMap", "settings", object{"size": 1})
		add("kubernetes:apps/v1:Deployment", "web", object{"volumes": []object{{"from": prefix + "settings" + suffix}}})
		return all
	}
	before, after := statetest.New("dev"), statetest.New("dev")
	group := after.Add(after.Root(), statetest.Component, "app")
	old, next := objects(before, before.Root(), "", "-0a1b2c3d"), objects(after, group, "app-", "-9f8e7d6c")
	same(t, "the causes", explained(t, createStep(group), createStep(next[0]), createStep(next[1]),
		deleteStep(old[1]), deleteStep(old[0])), "renamed web; renamed settings")
}

func TestARenamedProjectIsOneCause(t *testing.T) {
	previewFor := func(r refactor) []byte {
		var steps []object
		toStore := strings.NewReplacer("::shop::", "::store::", "shop-dev", "store-dev")
		for _, resource := range resources(t, []byte(toStore.Replace(string(r.after.Export())))) {
			steps = append(steps, createStep(&resource))
		}
		for _, resource := range slices.Backward(r.before.Resources) {
			steps = append(steps, deleteStep(resource))
		}
		return previewOf(steps...)
	}
	r := newRefactor(linked, linked)
	r.explain(t, previewFor(r)).says("from 1 cause", "edit restack --to-project store --write --stack dev")

	r = newRefactor(linked, append(slices.Clone(linked[:5]), linked[5].as("editor")))
	migrated := r.migrate(t, previewFor(r), "--state", "state.json")
	pipe(t, migrated, "list", "--format", "urns").says("::store::aws:iam/role:Role::editor").saysTimes(0, "::shop::")

	r = newRefactor(linked, []declared{declareRole("else", "note", "else")})
	r.explain(t, previewFor(r), "--state", "state.json").says("lacks most of the state's resources").
		saysTimes(0, "stack-doctor edit")
}

func TestUsersTextStaysTextInAMigration(t *testing.T) {
	const name = "a\": x\n  - forget: {all: true}\u2028#\u0085 ##[error] \x1b'\\ *é😀"
	a, b := declareRole("a", "note", "one"), declareRole("b", "note", "two")
	r := newRefactor([]declared{a.as(name), b.as("old" + name)},
		[]declared{declareGroup("g").as(name), a.as(name + "2").under("g"), b.as("x" + name), b.as("y" + name)})
	same(t, "what is not moved", fmt.Sprint(r.misplaced(t, r.migrate(t, r.json()))), "[b]")
	text := string(read(t, "m.yaml"))
	if strings.ContainsAny(text, "\u2028\u0085\x1b") || strings.Contains(text, "##[") {
		t.Errorf("the migration is %q", text)
	}
}

func TestAFailedPreviewGivesNoSteps(t *testing.T) {
	r := chainOf(2)
	failed := strings.Replace(string(r.json()), "{", `{"diagnostics":[{"severity":"error","message":"boom"}],`, 1)
	pipe(t, []byte(failed), "explain", "--format", "migration").exits(2).says("has no steps").saysTimes(0, "- rename")
}

func TestReparentCreatesAComponentOnlyWhenAsked(t *testing.T) {
	const prefix = "urn:pulumi:dev::shop::"
	const inner = prefix + "x:index:Outer$x:index:Inner::in"
	export := estate().Export()
	for args, cause := range map[string]string{
		"--to " + prefix + "x:index:Outer::new":                          "add --create-parent",
		"--create-parent --to new":                                       "needs whole URNs",
		"--to api --ancestor " + inner:                                   "only goes with",
		"--create-parent --to " + prefix + statetest.Bucket + "::new":    "type of a custom resource",
		"--create-parent --to " + prefix + "pulumi:providers:aws::new":   "cannot be a component",
		"--create-parent --to urn:pulumi:prod::shop::x:index:Outer::new": "not of this state's stack",
		"--create-parent --to " + inner:                                  "with --ancestor",
		"--create-parent --to " + prefix + statetest.Role + "$x:y:Z::z":  "below the selection",
	} {
		pipe(t, export, strings.Fields("edit reparent --name user -o - "+args)...).refuses(cause)
	}
	const outer = prefix + "x:index:Outer::out"
	args := strings.Fields("edit reparent --name user --create-parent --to " + inner + " --ancestor " + outer)
	moved := edited(t, export, args...)
	pipe(t, moved, "list", "--format", "tree").says("out (x:index:Outer) └─ in (x:index:Inner) ├─ user")
	same(t, "a second run", string(edited(t, moved, args...)), string(moved))
}

func TestRecordedRefactors(t *testing.T) {
	in := func(name string) string { return filepath.Join("testdata", "refactors", name+".json") }
	explained := func(name string) string { return causes(run(t, "explain", in(name+".preview"), "--format", "json")) }
	same(t, "a fixed name", explained("renamed-and-changed"), "renamed helper")
	same(t, "a project", explained("project-renamed"), "renamed windmill-dev > flour > worker")
}

func BenchmarkMigrateARefactor(b *testing.B) {
	for _, length := range []int{100, 1000} {
		r, path := chainOf(length), filepath.Join(b.TempDir(), "m.yaml")
		var migration, out bytes.Buffer
		Run(b.Context(), []string{"explain", "--format", "migration"}, bytes.NewReader(r.json()), &migration, &out)
		if err := os.WriteFile(path, migration.Bytes(), 0o600); err != nil {
			b.Fatal(err)
		}
		export := r.before.Export()
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				if Run(b.Context(), []string{"migrate", path}, bytes.NewReader(export), io.Discard, &out) != 0 {
					b.Fatal(out.String())
				}
			}
		})
	}
}
