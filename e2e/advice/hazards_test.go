package advice

import "strings"

// takeWayOut follows a hazard's way out, which is printed before any cause.
func takeWayOut(name, says string, want outcome, edits ...string) Way {
	return Way{Name: name, Outcome: want, Take: func(u *User) {
		if !strings.HasPrefix(u.Answer.Lines()[2], "hazard same-object") {
			u.Fatal("the answer does not begin with the hazard")
		}
		u.Answer.Says(says)
		u.Edit(edits...)
	}}
}

const (
	onNote      = "replaceOnChanges: [note]"
	deleteFirst = "deleteBeforeReplace: true"
)

var hazards = []Scenario{
	{
		Cause: "property-changed", Name: "with a fixed name", Program: fixedRole("name: fixed, note: one", onNote),
		Arrange: edit("e: one", "e: two"), Forms: []Form{Live, NoState},
		Ways: []Way{
			takeWayOut("delete first", deleteFirst, outcome{Deleted: one("fixed"), Created: one("fixed")},
				onNote, onNote+", "+deleteFirst),
			takeWayOut("new name", "give its object a new name", outcome{Deleted: one("fixed"), Created: one("fresh")},
				"name: fixed", "name: fresh"),
		},
	},
	{
		Cause: "property-changed", Name: "that reaches data under a fixed name", Arrange: edit("t: one", "t: two"),
		Program: fixedRole("target: one", "") + `
assets: {type: "aws:s3/bucket:Bucket", properties: {bucket: fixed}, options: {replaceWith: ["${role}"]}}`,
		Ways: []Way{
			takeWayOut("delete first", "destroy the data in the old object",
				outcome{Deleted: []string{"role", "fixed"}, Created: []string{"role", "fixed"}},
				"replaceWith:", deleteFirst+", replaceWith:"),
			takeWayOut("remove the cause", "Remove the cause", outcome{}, "t: two", "t: one"),
		},
	},
	{
		Cause: "property-changed", Name: "with a fixed name that is retained", Arrange: edit("e: one", "e: two"),
		Program: fixedRole("name: fixed, note: one", onNote+", retainOnDelete: true"),
		Ways: []Way{takeWayOut("new name", "give its object a new name.",
			outcome{Abandoned: one("fixed"), Created: one("fresh")}, "name: fixed", "name: fresh")},
	},
}
