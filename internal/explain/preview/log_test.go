package preview

import (
	"strings"
	"testing"
)

func TestAStateGivesRowsTheirURNs(t *testing.T) {
	const (
		bucket  = "aws:s3/bucket:Bucket"
		header  = "     Type                      Name      Plan\n     pulumi:pulumi:Stack       shop-dev\n"
		group   = "     ├─ lab:index:Group        group\n"
		summary = "Resources:\n    + 1 to create\n    2 unchanged\n"
	)
	flat := []string{bucket + "::logs"}
	nested := []string{bucket + "::logs", "lab:index:Group::group", "lab:index:Group$" + bucket + "::logs"}
	for _, c := range []struct {
		name  string
		state []string
		text  string
		want  string
	}{
		{"one fits", flat, " -  aws:s3:Bucket logs delete\n", "delete " + bucket + "::logs"},
		{"none fits", flat, " -  aws:s3:Bucket other delete\n", "delete ?aws:s3:Bucket::other"},
		{"two fit", nested, " -  aws:s3:Bucket logs delete\n", "delete ?aws:s3:Bucket::logs"},
		{"the tree decides", nested,
			header + group +
				" +-  │  └─ aws:s3:Bucket       logs      replace\n -   └─ aws:s3:Bucket          logs      delete\n",
			"replace lab:index:Group$" + bucket + "::logs; delete " + bucket + "::logs"},
		{"a name that may be cut off", flat, header + " -   └─ aws:s3:Bucket          logs\n",
			"delete ?aws:s3:Bucket::logs"},
		{"a tree without its root", nested, " -   └─ aws:s3:Bucket  logs  delete\n", "delete ?aws:s3:Bucket::logs"},
		{"a new child", nested, header + group + " +   │  └─ aws:s3:Bucket       new       create\n",
			"create lab:index:Group$" + bucket + "::new"},
		{"a type that may be shortened", nested, header + " +   └─ aws:iam:Role           new       create\n",
			"create ?aws:iam:Role::new"},
		{"a type that is whole", nested, header + " +   └─ google:dns/v1:Zone     new       create\n",
			"create google:dns/v1:Zone::new"},
		{"columns that do not line up", nested, header + " +   └─ aws:s3:Bucket  new  create\n",
			"create ?" + bucket + "::new"},
		{"a new resource that can only be the root's", flat, " +  aws:s3:Bucket new create\n",
			"create " + bucket + "::new"},
		{"a new resource of any parent", nested, " +  aws:s3:Bucket new create\n", "create ?" + bucket + "::new"},
		{"a move", flat, " +  aws:s3:Bucket logs create\n -  aws:s3:Bucket logs delete\n",
			"create ?*$aws:s3:Bucket::logs; delete " + bucket + "::logs"},
	} {
		same(t, c.name, outline(read(t, c.text+summary, stateOf(t, c.state...))), c.want)
	}
}

func TestForLeavesTheLogAsItIs(t *testing.T) {
	log, _ := Parse([]byte(tableText))
	before := outline(log[0])
	resolved, err := log.For(stateOf(t, "aws:iam/role:Role::old"))
	if err != nil || resolved.Step(inDev+"aws:iam/role:Role::old") == nil {
		t.Fatalf("got %v and %v", resolved, err)
	}
	same(t, "the log", outline(log[0]), before)
}

func runOf(heading, root string, rows ...string) string {
	return heading + ":\n    pulumi:pulumi:Stack " + root + "\n" + strings.Join(rows,
		"\n") + "\nResources:\n    9 unchanged\n"
}

func TestTheRunToExplain(t *testing.T) {
	const x, y, plan = " -  a:b:C x delete", " -  a:b:C y delete", "Previewing update (dev)"
	dev, prod := runOf(plan, "shop-dev", x), runOf("Previewing update (prod)", "shop-prod", y)
	harmless, otherProject := runOf(plan, "shop-dev"), runOf(plan, "mail-dev", y)
	failedUp := runOf("Updating (dev)", "shop-dev", "error: update failed")
	for _, c := range []struct {
		name, text string
		hasState   bool
		want       string
	}{
		{"a preview and its update", dev + runOf("Updating (dev)", "shop-dev", x), false, "delete ?a:b:C::x"},
		{"an update that deletes more", dev + runOf("Updating (dev)", "shop-dev", x, y), false,
			"delete ?a:b:C::x; delete ?a:b:C::y"},
		{"an update that fails", dev + failedUp, false, "delete ?a:b:C::x; failed"},
		{"a harmless preview whose update fails", harmless + failedUp, false, "failed"},
		{"a refresh first", runOf("Refreshing (dev)", "shop-dev", y) + dev, false, "delete ?a:b:C::x"},
		{"an excerpt below the summary", dev + "and this:\n" + y, false, "delete ?a:b:C::x; delete ?a:b:C::y"},
		{"a harmless run last", dev + harmless, false, "delete ?a:b:C::x"},
		{"a run that is cut short", harmless + plan + ":\n", false, "no summary"},
		{"one stack that matters", harmless + prod, false, "delete ?a:b:C::y"},
		{"the state's stack", prod + dev + otherProject, true, "delete ?a:b:C::x"},
		{"the state's harmless stack", prod + harmless, true, ""},
		{"two stacks", dev + prod, false, "several stacks: shop-dev (replaces or deletes 1 resource), shop-prod"},
		{"two projects", dev + otherProject, false,
			"several stacks: shop-dev (replaces or deletes 1 resource), mail-dev"},
		{"two plans", dev + runOf(plan, "shop-dev", y), false, "runs that replace or delete different resources"},
		{"other stacks than the state's", prod + otherProject, true, "none of its runs is of the state's stack"},
		{"another stack than the state's", prod, true, "the preview and the state are of different stacks"},
	} {
		state := stateOf(t)
		if !c.hasState {
			state = nil
		}
		if p, err := tryRead(c.text, state); err == nil {
			same(t, c.name, outline(p), c.want)
		} else if c.want == "" || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, want %q", c.name, err, c.want)
		}
	}
}

func TestOfEqualRunsTheOneThatShowsMostIsTaken(t *testing.T) {
	same(t, "the form", read(t, tableText+diffText+progressText, nil).Form, Diff)
}
