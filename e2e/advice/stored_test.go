package advice

import (
	"encoding/json"
	"strings"
)

const (
	deltaKey = "__pulumi_raw_state_delta"
	page     = `page: {type: "aws:s3/bucketObject:BucketObject", properties: {file: {"fn::stringAsset": hello}}}`
)

// fails checks that each of Pulumi's commands fails with a text. They run on a copy, as a crash can leave a lock.
func fails(p *project, text string, commands ...string) {
	p.Helper()
	for _, command := range commands {
		result := p.Fork(p.T).TryPulumi(strings.Fields(command)...).Says(text)
		if result.Code == 0 {
			p.Fatalf("want a failure from %s", result)
		}
	}
}

const (
	refreshLine = "refresh --yes --skip-preview"
	updateLine  = "up --yes --skip-preview"
)

// misfit is an Arrange that sets an output of the bucket to a JSON value.
func misfit(output, value string) func(*project) {
	return func(p *project) {
		p.Corrupt(func(d *deployment) { d.Find("assets").Outputs[output] = json.RawMessage(value) })
		fails(p, "does not apply cleanly", "preview", updateLine, refreshLine, "destroy --yes --skip-preview")
	}
}

func refreshForANewDelta(u *User) {
	u.Prose("pulumi refresh")
	if u.Stored(u.Checkpoint()).Find("assets").Outputs[deltaKey] == nil {
		u.Error("the refresh wrote no new delta")
	}
}

func danglingExtension(p *project) {
	p.Damage(func(d *deployment) { d.Find("invoke").ExtensionRef = "gone" })
	Edit(p, `"aws:iam/role:Role"`, `"aws:iam/role:Role", properties: {note: new}`)
	fails(p, "snapshot references unknown extensions", updateLine, refreshLine)
}

// spillAsset leaves the entry as a refresh with an older bridge did, on a machine with another temporary folder.
func spillAsset(p *project) {
	p.Corrupt(func(d *deployment) {
		r := d.Find("page")
		asset, _ := r.Inputs["file"].(map[string]any)
		hash, _ := asset["hash"].(string)
		r.Outputs["file"] = "/var/folders/xy/T/pulumi-asset-" + hash
		delete(r.Outputs, deltaKey)
	})
	p.Pulumi("preview").Says("1 to replace")
}

// stored has what the engine and the providers record for themselves.
var stored = []Scenario{
	{
		Check: "delta-misfit", Program: shop, Arrange: misfit(deltaKey, `{"obj": {"ps": {"path": {"arr": {}}}}}`),
		Ways: []Way{{Take: func(u *User) {
			u.Next()
			refreshForANewDelta(u)
		}}},
	},
	{
		Check: "delta-misfit", Name: "a wrong output", Program: shop, Arrange: misfit("path", `{"by": "hand"}`),
		Ways: []Way{{Take: func(u *User) {
			u.Once(u.Answer.Lines().After("Next, ")[0]) // only a look
			const flags = " --name assets --path outputs.path --value / --stack dev"
			u.Follow(one(u.Quoted("stack-doctor edit set") + flags))
			refreshForANewDelta(u)
		}}},
	},
	{
		Check: "extension-missing", Program: shop, Arrange: danglingExtension,
		Ways: []Way{{Take: func(u *User) {
			u.Next()
			u.Prose("pulumi up")
		}}},
	},
	{Check: "local-path", Program: page, Arrange: spillAsset},
}
