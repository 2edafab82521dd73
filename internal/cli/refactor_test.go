package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// A declared is a resource of a program. Its key stays the same across a refactor.
type declared struct {
	key, typ, name string
	parent         string // a key; empty for the root
	// inputs are literal, but for ${KEY.name} and ${KEY.arn}. A preview does not know the ARN of a new resource.
	inputs map[string]string
}

func declareRole(key string, inputs ...string) declared {
	d := declared{key: key, typ: statetest.Role, name: key, inputs: map[string]string{}}
	for pair := range slices.Chunk(inputs, 2) {
		d.inputs[pair[0]] = pair[1]
	}
	return d
}

func declareGroup(key string) declared {
	return declared{key: key, typ: "shop:index:Group", name: key}
}

func (d declared) as(name string) declared     { d.name = name; return d }
func (d declared) under(key string) declared   { d.parent = key; return d }
func (d declared) ofType(typ string) declared  { d.typ = typ; return d }
func (d declared) isComponent() bool           { return strings.HasPrefix(d.typ, "shop:") }
func urnOf(r *statetest.Resource) (urn string) { return string(r.URN) }

// A refactor is a state, and what a changed program makes of it.
type refactor struct {
	before, after *statetest.State
	old, next     map[string]*statetest.Resource // by key
}

func newRefactor(before, after []declared) refactor {
	r := refactor{before: statetest.New("dev"), after: statetest.New("dev")}
	r.old = register(r.before, before, nil)
	existing := map[string]*statetest.Resource{}
	for _, old := range r.before.Resources {
		existing[urnOf(old)] = old
	}
	r.next = register(r.after, after, existing)
	return r
}

// register does what the engine does with a program. existing is nil for an update, and else the state to preview on.
func register(s *statetest.State, program []declared, existing map[string]*statetest.Resource) (
	byKey map[string]*statetest.Resource,
) {
	byKey = map[string]*statetest.Resource{"": s.Root()}
	for i, d := range program {
		if d.isComponent() {
			byKey[d.key] = s.Add(byKey[d.parent], d.typ, d.name)
			continue
		}
		r := s.CustomUnder(byKey[d.parent], d.typ, d.name, "", object{}, nil)
		byKey[d.key] = r
		for _, key := range slices.Sorted(maps.Keys(d.inputs)) {
			r.Inputs[key] = resolve(r, key, d.inputs[key], byKey)
		}
		old := existing[urnOf(r)]
		if r.Inputs["name"] == nil {
			r.Inputs["name"], r.Inputs["__defaults"] = fmt.Sprintf("%s-%07x", d.name, 0xa000000+i+len(existing)<<14), []string{"name"}
		}
		switch {
		case old != nil:
			r.ID, r.Outputs, r.Inputs["name"] = old.ID, old.Outputs, old.Inputs["name"]
		case existing == nil:
			r.ID = statetest.ID(fmt.Sprint(r.Inputs["name"]))
			r.Outputs = object{"name": r.ID, "arn": "arn:aws:iam::1:role/" + string(r.ID)}
		}
	}
	return byKey
}

func resolve(r *statetest.Resource, key, text string, byKey map[string]*statetest.Resource) any {
	before, rest, refers := strings.Cut(text, "${")
	if !refers {
		statetest.Depend(r, key)
		return text
	}
	reference, after, _ := strings.Cut(rest, "}")
	name, output, _ := strings.Cut(reference, ".")
	source := byKey[name]
	statetest.Depend(r, key, source)
	switch {
	case output == "name":
		return fmt.Sprint(before, source.Inputs["name"], after)
	case source.Outputs == nil:
		return statetest.Unknown
	}
	return fmt.Sprint(before, source.Outputs[output], after)
}

// changes returns the resources that only the new program has, and in reverse those that only the state has.
func (r refactor) changes() (created, deleted []*statetest.Resource) {
	only := func(s, other *statetest.State) []*statetest.Resource {
		has := map[string]bool{}
		for _, resource := range other.Resources {
			has[urnOf(resource)] = true
		}
		return slices.DeleteFunc(slices.Clone(s.Resources), func(r *statetest.Resource) bool {
			return has[urnOf(r)] || r.URN.Name() == "default"
		})
	}
	deleted = only(r.before, r.after)
	slices.Reverse(deleted)
	return only(r.after, r.before), deleted
}

func (r refactor) json() []byte {
	var steps []object
	created, deleted := r.changes()
	for _, resource := range created {
		steps = append(steps, createStep(resource))
	}
	for _, resource := range deleted {
		steps = append(steps, deleteStep(resource))
	}
	return previewOf(steps...)
}

// diff returns the text of `pulumi preview --diff`.
func (r refactor) diff() []byte {
	text := []byte("Previewing update (dev):\n  pulumi:pulumi:Stack: (same)\n    [urn=" + urnOf(r.after.Root()) + "]\n")
	show := func(sign, op string, resource *statetest.Resource) {
		text = fmt.Appendf(text, "    %s %s: (%s)\n", sign, resource.Type, op)
		if resource.ID != "" {
			text = fmt.Appendf(text, "        [id=%s]\n", resource.ID)
		}
		text = fmt.Appendf(text, "        [urn=%s]\n", resource.URN)
		for _, key := range slices.Sorted(maps.Keys(resource.Inputs)) {
			if value, isText := resource.Inputs[key].(string); value == statetest.Unknown {
				text = fmt.Appendf(text, "        %s: [unknown]\n", key)
			} else if isText {
				text = fmt.Appendf(text, "        %s: %q\n", key, value)
			}
		}
	}
	created, deleted := r.changes()
	for _, resource := range created {
		show("+", "create", resource)
	}
	for _, resource := range deleted {
		show("-", "delete", resource)
	}
	return fmt.Appendf(text, "Resources:\n    + %d to create\n    - %d to delete\n", len(created), len(deleted))
}

// explain runs explain on a preview, with the state in a file of a new working directory.
func (r refactor) explain(t *testing.T, preview []byte, flags ...string) result {
	t.Chdir(t.TempDir())
	write(t, "state.json", r.before.Export())
	return pipe(t, preview, append([]string{"explain"}, flags...)...).exits(1)
}

// migrate returns the state after the migration that explain writes.
func (r refactor) migrate(t *testing.T, preview []byte, flags ...string) []byte {
	t.Helper()
	write(t, "m.yaml", r.explain(t, preview, append(flags, "--format", "migration")...).stdout)
	migrated := edited(t, r.before.Export(), "migrate", "m.yaml")
	pipe(t, migrated, "migrate", "m.yaml", "--check").exits(0)
	return migrated
}

// misplaced returns the keys of the objects that a state does not have under the URN that the new program gives them.
func (r refactor) misplaced(t *testing.T, export []byte) (keys []string) {
	t.Helper()
	urns := map[statetest.ID]string{}
	for _, resource := range resources(t, export) {
		urns[resource.ID] = string(resource.URN)
	}
	for _, key := range slices.Sorted(maps.Keys(r.old)) {
		if old, next := r.old[key], r.next[key]; old.Custom && next != nil && urns[old.ID] != urnOf(next) {
			keys = append(keys, key)
		}
	}
	return keys
}

// wantMigrated checks that each form of the preview gives a migration that moves every object, and so do the commands.
func (r refactor) wantMigrated(t *testing.T) {
	t.Helper()
	withState := []string{"--state", "state.json"}
	for _, preview := range [][]byte{r.json(), r.diff()} {
		for _, flags := range [][]string{nil, withState} {
			if keys := r.misplaced(t, r.migrate(t, preview, flags...)); keys != nil {
				t.Fatalf("with %q, %q are not moved by\n%s\nfrom\n%s", flags, keys, read(t, "m.yaml"), preview)
			}
		}
	}
	r.wantCommandsWork(t)
}

func (r refactor) wantCommandsWork(t *testing.T) {
	t.Helper()
	for _, format := range []string{"text", "json"} {
		report := r.explain(t, r.json(), "--state", "state.json", "--format", format)
		for _, line := range printedEdits(report, format) {
			run(t, strings.Fields(strings.ReplaceAll(line, "'", ""))[1:]...).exits(0)
		}
		if keys := r.misplaced(t, read(t, "state.json")); keys != nil {
			t.Fatalf("%q are not moved by %s", keys, report)
		}
	}
}

func printedEdits(r result, format string) []string {
	lines := strings.Split(r.stdout, "\n")
	if format == "json" {
		lines = nil
		for _, cause := range decode[struct{ Causes []struct{ Commands []string } }](r).Causes {
			lines = append(lines, cause.Commands...)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		return !strings.HasPrefix(strings.TrimSpace(line), "stack-doctor edit ")
	})
}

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
				same(t, "renames in JSON", strings.Count(causes(r.explain(t, preview, "--format", "json")), "renamed"), 6)
			}
		})
	}
}

// chainOf returns a refactor in which only the references tell the resources apart.
func chainOf(length int) refactor {
	before := []declared{declareRole("r0")}
	for i := 1; i < length; i++ {
		before = append(before, declareRole(fmt.Sprint("r", i), "target", fmt.Sprintf("${r%d.%s}", i-1, []string{"name", "arn"}[i%2])))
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
		preview := chainOf(length).json()
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				var out strings.Builder
				Run(b.Context(), []string{"explain", "--format", "migration"}, strings.NewReader(string(preview)), &out, &out)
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
	stays := declareRole("stays", "note", "stays")
	for name, programs := range map[string][2][]declared{
		"into two new levels":     {{a, b}, {outer, inner.under("outer"), a.under("inner"), b.under("outer")}},
		"into a new inner level":  {{outer, a.under("outer")}, {outer, inner.under("outer"), a.under("inner")}},
		"out of a component":      {{outer, a.under("outer"), b.under("outer")}, {a, b}},
		"a component's type":      {{outer, a.under("outer")}, {outer.ofType("shop:index:Other"), a.under("outer").as("c")}},
		"a component and a child": {{outer, a.under("outer").as("outer-a")}, {outer.as("top"), a.under("outer").as("top-a")}},
		"child and parent swap":   {{a, b.under("a")}, {b, a.under("b")}},
		"one child leaves": {
			{outer, a.under("outer"), b.under("outer")}, {b, inner, outer.under("inner"), a.under("outer")},
		},
		"a child is removed": {
			{outer, a.under("outer"), b.under("outer")}, {outer.ofType("shop:index:Other"), a.under("outer")},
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

func TestWhatIsNotCertainIsACommentThatNamesTheCandidates(t *testing.T) {
	a, group := declareRole("a", "note", "one"), declareGroup("g")
	for name, c := range map[string]struct {
		before, after []declared
		says          string
	}{
		"two fit":         {[]declared{a}, []declared{a.as("b"), a.as("c")}, "Role::b, urn:pulumi:dev::shop::aws:iam/role:Role::c"},
		"an input change": {[]declared{a}, []declared{group, declareRole("a", "note", "two").under("g")}, "differ in note"},
		"a namesake": {
			[]declared{a}, []declared{group, declareRole("a", "note", "two").as("g-a").under("g"), declareRole("z", "note", "one")},
			"Group$aws:iam/role:Role::g-a",
		},
		"a child of a removed parent": {
			[]declared{group, a.under("g")}, []declared{declareRole("a", "note", "two")}, "differ in note",
		},
		"another source": {
			[]declared{declareRole("x", "note", "x"), declareRole("y", "note", "y"), declareRole("a", "target", "${x.name}")},
			[]declared{declareRole("x", "note", "x"), declareRole("y", "note", "y"), declareRole("b", "target", "${y.name}")},
			"differ in target",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRefactor(c.before, c.after)
			for _, preview := range [][]byte{r.json(), r.diff()} {
				r.explain(t, preview).says("may have been renamed or moved", c.says).saysTimes(0, "edit re"+"name")
				migration := r.explain(t, preview, "--format", "migration")
				migration.stdout = strings.ReplaceAll(migration.stdout, "\n#", "")
				migration.says("Not certain: "+urnOf(r.old["a"]), c.says).saysTimes(0, "- re")
			}
		})
	}
}

func TestAParentThatOnlyAnUpdateCreatesTakesAnAlias(t *testing.T) {
	a := declareRole("a", "note", "one")
	r := newRefactor([]declared{a}, []declared{declareRole("owner").ofType(statetest.Bucket), a.under("owner")})
	for _, preview := range [][]byte{r.json(), r.diff()} {
		r.explain(t, preview).says("aliases: [", "which only an update can put in the state").saysTimes(0, "stack-doctor edit")
		r.explain(t, preview, "--format", "migration").says("# No step:").saysTimes(0, "reparent")
	}
}

func TestAResourceIsNotTakenForOneOfAnotherTypeOrProvider(t *testing.T) {
	a := declareRole("a", "note", "one")
	r := newRefactor([]declared{a}, []declared{a.ofType(statetest.Bucket)})
	same(t, "another type", causes(r.explain(t, r.json(), "--format", "json")), "removed a")

	r = newRefactor([]declared{declareRole("a", "name", "fixed")}, []declared{declareRole("a", "name", "fixed").as("b")})
	r.next["a"].Provider = statetest.Reference(r.after.Provider("aws", "west", object{"region": "us-west-2"}))
	r.explain(t, r.json()).says("renamed: uncertain", "different providers").
		saysTimes(0, "stack-doctor edit", "same-object")
}

func TestARenameThatKeepsItsObjectIsAHazard(t *testing.T) {
	const attachment, policy = "aws:iam/rolePolicyAttachment:RolePolicyAttachment", "aws:iam/rolePolicy:RolePolicy"
	const service = "kubernetes:core/v1:Service"
	in := func(namespace string, port int) object {
		return object{"metadata": object{"name": "web", "namespace": namespace}, "port": port}
	}
	ends := object{"role": "r", "policyArn": "arn:p"}
	for name, c := range map[string]struct {
		typ, id       string
		before, after object
		want          string
	}{
		"a fixed name":   {statetest.Role, "x", object{"name": "x"}, object{"name": "x", "note": "new"}, "renamed [same-object]"},
		"another name":   {statetest.Role, "x", object{"name": "x"}, object{"name": "y"}, "removed []"},
		"another role's": {policy, "r:x", object{"name": "x", "role": "r"}, object{"name": "x", "role": "s"}, "removed []"},
		"a part of the ID": {
			"a:index:Db", "one/x", object{"name": "x", "server": "one"}, object{"name": "x", "server": "two"}, "removed []",
		},
		"one namespace":          {service, "a/web", in("a", 80), in("a", 81), "renamed [same-object]"},
		"another namespace":      {service, "a/web", in("a", 80), in("b", 80), "removed []"},
		"a name that may repeat": {"a:index:Api", "k3j2", object{"name": "x"}, object{"name": "x"}, "renamed []"},
		"an attachment":          {attachment, "r-2026", ends, ends, "renamed [same-object]"},
		"a bucket's policy": {
			"aws:s3/bucketPolicy:BucketPolicy", "b", object{"bucket": "b"}, object{"bucket": "b"}, "renamed [same-object]",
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

func TestARenamedProjectIsOneCause(t *testing.T) {
	inProject := func(preview []byte) []byte {
		steps, deletes, _ := strings.Cut(string(preview), `"op": "delete"`)
		return []byte(strings.NewReplacer("::shop::", "::store::", "shop-dev", "store-dev").Replace(steps) + `"op": "delete"` + deletes)
	}
	previewFor := func(r refactor) []byte {
		var creates, deletes []object
		for _, resource := range r.after.Resources {
			creates = append(creates, createStep(resource))
		}
		for _, resource := range slices.Backward(r.before.Resources) {
			deletes = append(deletes, object{"op": "delete", "urn": resource.URN, "zoldState": resource})
		}
		return []byte(strings.ReplaceAll(string(inProject(previewOf(append(creates, deletes...)...))), "zold", "old"))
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
		[]declared{declareGroup("g").as(name), a.as(name + "2").under("g"), b.as("x" + name), declareRole("c", "note", "two").as("y" + name)})
	same(t, "what is not moved", fmt.Sprint(r.misplaced(t, r.migrate(t, r.json()))), "[b]")
	if text := string(read(t, "m.yaml")); strings.ContainsAny(text, "\u2028\u0085\x1b") || strings.Contains(text, "##[") {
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
	args := strings.Fields("edit reparent --name user --create-parent --to " + inner + " --ancestor " + prefix + "x:index:Outer::out")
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
