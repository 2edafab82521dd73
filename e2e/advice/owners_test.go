package advice

import "strings"

const (
	ownedBucket = `
first: {type: "aws:s3/bucketV2:BucketV2", properties: {bucket: shared}, options: {protect: true}}
reader: {type: "aws:lambda/permission:Permission", properties: {target: "${first.arn}"}}`
	secondOwner = `
second: {type: "aws:s3/bucket:Bucket", properties: {bucket: shared}}`
	attachment = `{type: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", properties: {role: ci, policyArn: read}}`
)

// markCopy adds a copy of an entry that is marked for deletion.
func markCopy(d *deployment, name string) {
	doomed := *d.Find(name)
	doomed.Delete = true
	d.Resources = append(d.Resources, doomed)
}

func adopt(p *project, stack, token, name, id string, flags ...string) {
	flags = append(flags, "--stack", stack, "--yes", "--skip-preview", "--generate-code=false")
	p.Pulumi(append([]string{"import", token, name, id}, flags...)...)
}

// keepOwner takes the option that keeps one resource, with the program that goes with it.
func keepOwner(name, program string) Way {
	return Way{Option: "keep " + name, Take: func(u *User) {
		u.Says("Remove the other from the program")
		u.Program(program)
		u.Option()
	}}
}

// owners has the situations in which two entries stand for one object.
var owners = []Scenario{
	{
		Check: "shared-id", Name: "marked for deletion", Program: shop, Forms: everyForm,
		Arrange: corrupt(func(d *deployment) { markCopy(d, "role") }),
	},
	{
		Check: "shared-id", Name: "marked for deletion under another provider",
		Program: shop + "\n" + `own: {type: "pulumi:providers:aws"}`,
		Arrange: corrupt(func(d *deployment) {
			markCopy(d, "assets")
			d.Find("assets").Provider = string(d.Find("own").URN) + "::" + string(d.Find("own").ID)
		}),
	},
	{
		Check: "shared-id", Name: "two owners", Program: ownedBucket,
		Arrange: func(p *project) {
			adopt(p, "dev", "aws:s3/bucket:Bucket", "second", "shared", "--protect=false")
			p.Program(ownedBucket + secondOwner)
		},
		Ways: []Way{
			keepOwner("first", ownedBucket),
			keepOwner("second", secondOwner+`
reader: {type: "aws:lambda/permission:Permission", properties: {target: "${second.arn}"}}`),
		},
	},
	{
		Check: "shared-id", Name: "attached twice", Program: "first: " + attachment + "\nsecond: " + attachment,
		Ways: []Way{keepOwner("first", "first: "+attachment), keepOwner("second", "second: "+attachment)},
	},
	{
		Check: "shared-id", Name: "two stacks", Program: ownedBucket,
		Arrange: func(p *project) {
			p.Pulumi("stack", "init", "prod")
			adopt(p, "prod", "aws:s3/bucketV2:BucketV2", "first", "shared")
		},
		Ask: func(p *project) result { return p.Doctor("scan", "--all-stacks") },
		Ways: []Way{
			{Name: "dev keeps it", Option: "leave it to the other stack", Take: func(u *User) {
				u.Follow(forStack(u, "prod"))
			}},
			{Name: "prod keeps it", Take: func(u *User) {
				u.Says("program")
				u.Edit("first: {", "# {", "${first.arn}", "arn:aws:s3:::shared")
				u.Follow(forStack(u, "dev"))
			}},
		},
	},
}

func forStack(u *User, stack string) (lines []string) {
	for _, line := range u.Advice.Commands() {
		if strings.Contains(line, "--stack "+stack) {
			lines = append(lines, line)
		}
	}
	return lines
}
