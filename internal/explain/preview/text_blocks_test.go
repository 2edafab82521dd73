package preview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

// replacement returns the step of a block with the given properties, which start at the margin of their marks.
func replacement(t *testing.T, properties string) *Step {
	t.Helper()
	const header = "+-a:b/c:C: (replace)\n    [id=1]\n    [urn=" + inDev + "a:b/c:C::x]\n"
	return read(t, header+prefixed("  ", strings.TrimPrefix(properties, "\n")), nil).Steps[0]
}

func TestTheChangesOfABlock(t *testing.T) {
	for _, c := range []struct{ name, properties, want string }{
		{"scalars", `
~ a: 1 => -2.5e+07
~ b: true => <null>
~ c: "x => \"y\"\x00é" => [secret]
+ d: output<string>
- e: {}`, `a: 1 > -2.5e+07; b: true > null; c: "x => \"y\"\u0000é" > "[secret]"; d:  > ?; e: {} > `},
		{"odd keys", `
~ tags: {
    + aws:stack: name: "x"
    - --flag         : "y"
      --same         : "z"
  }`, `tags["aws:stack: name"]:  > "x"; tags["--flag"]: "y" > `},
		{"a list", `
~ ports: [
    ~ [2]: {
            ~ port: 80 => [unknown]
          }
    + [3]: {
            + port: 1
            + name: "a"
          }
  ]`, `ports[2].port: 80 > ?; ports[3].port:  > 1; ports[3].name:  > "a"`},
		{"another type", `
- a: {
    - b: 1
  }
+ a: [unknown]`, `a: {"b":1} > ?`},
		{"JSON in a string", `
~ policy: (json) {
    ~ Effect: "Allow" => "Deny"
  }
~ other : (json) {
    - a: 1
  }
 => [unknown]
~ last  : "a" => (yaml) [
    + [0]: 1
  ]`, `policy: {"Effect":"Allow"} > {"Effect":"Deny"}; other: {"a":1} > ?; last: "a" > [1]`},
		{"lines of a string", `
~ script:
      Resources:
    - port: 1
    + port: 2
      }
~ name  : "a" => "b"`, `script: "Resources:\nport: 1\n}" > "Resources:\nport: 2\n}"; name: "a" > "b"`},
		{"assets", `
~ code: archive(assets:aaa->bbb) {
    ~ "index.js": asset(text:ccc->ddd) {
        - let a = {
          }
      }
  }
~ file: asset(file:eee->fff) { a.txt }`,
			`code: "archive(assets:aaa)" > "archive(assets:bbb)"; file: "asset(file:eee)" > "asset(file:fff)"`},
		{"hidden and damaged values", `
~ spec.size (hidden)
~ token: *** => ***
+ cut  : "abc`, `spec: "[not shown]" > "[not shown]"; token: "[not shown]" > "[not shown]"; cut:  > "[not shown]"`},
		{"a closing bracket that was left out", `
~ spec: {
    ~ a: 1 => 2
    ...
~ name: "a" => "b"`, `spec.a: 1 > 2; name: "a" > "b"`},
		{"outputs", `
~ a: 1 => 2
  --outputs:--
- b: 1`, `a: 1 > 2`},
		{"a block that has lost its header", `
~ a: 1 => 2
  [id=2]
~ b: 1 => 2`, `a: 1 > 2`},
	} {
		step := replacement(t, c.properties)
		same(t, c.name, changesOf(step), c.want)
		same(t, c.name+", the number of Diffs", len(step.Diffs), len(step.Changes))
	}
}

func TestInputsHaveAllThatABlockShows(t *testing.T) {
	const changes = `
~ spec: {
      kept : "k"
    ~ ports: [
        ~ [1]: 80 => 81
      ]
  }`
	step := replacement(t, changes)
	same(t, "old", step.Old.Inputs.Raw, `{"spec":{"kept":"k","ports":[null,80]}}`)
	same(t, "new", step.New.Inputs.Raw, `{"spec":{"kept":"k","ports":[null,81]}}`)
	same(t, "context within a change", step.ShowsUnchanged, false)
	same(t, "context at the top", replacement(t, changes+"\n  path: \"/\"").ShowsUnchanged, true)
}

func TestTheEntriesOfBlocks(t *testing.T) {
	const provider = inDev + "pulumi:providers:a::p::"
	p := read(t, `
  pulumi:pulumi:Stack: (same)
    [urn=`+rootURN+`]
    + lab:index:Group: (create)
        [urn=`+inDev+`lab:index:Group::group]
        + a:b/c:C: (create)
            [urn=`+inDev+`lab:index:Group$a:b/c:C::child]
            size: 1
    ++a:b/c:C: (create-replacement) 🔒
        [id=1]
        [urn=`+inDev+`lab:index:Group$a:b/c:C::of-a-hidden-group]
        [provider: `+provider+`7 => `+provider+`output<string>]
    - a:b/c:C: (delete[retain]) :lock:
        [id=2]
        [urn=`+inDev+`a:b/c:C::gone]
        [provider=`+provider+`7]
        size: 2
look at this: +-a:b/c:C: (replace) 🔓
        [id=3]`, nil)
	short := strings.NewReplacer(inDev, "", sig.UnknownStringValue, "?")
	var got []string
	for _, step := range p.Steps {
		r := step.Resource()
		got = append(got,
			short.Replace(fmt.Sprintln(step.Action, r.URN.Name(), r.Custom, step.Protected, r.RetainOnDelete,
				"["+r.Parent.Name()+"]", "["+r.Provider+"]", r.Inputs.Raw)))
	}
	same(t, "the entries", strings.Join(got, ""), `create group false false false [shop-dev] [] {}
create child true false false [group] [] {"size":1}
replace of-a-hidden-group true true false [] [pulumi:providers:a::p::?] {}
delete gone true true true [shop-dev] [pulumi:providers:a::p::7] {"size":2}
replace 3 true false false [] [] {}
`)
	same(t, "the old provider", p.Steps[2].Old.Provider, provider+"7")
	same(t, "the stack", p.Stack, "dev")
}

func TestADiffTellsLeftoversByTheirIDs(t *testing.T) {
	block := func(op, name, id string) string {
		return fmt.Sprintf("a:b:C: (%s)\n[id=%s]\n[urn=%sa:b:C::%s]\n", op, id, inDev, name)
	}
	p := read(t,
		block("delete-replaced", "old-name", "1")+block("replace", "x", "1")+block("delete-replaced", "x", "0")+
			block("replace", "y", "2")+block("delete-replaced", "y", "2"), nil)
	same(t, "the run", outline(p), "replace a:b:C::x; replace a:b:C::y; leftover a:b:C::x; no summary")
}
