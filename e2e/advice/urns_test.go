package advice

const groupAndBucket = `
group: {type: "lab:index:Group"}
assets: {type: "aws:s3/bucket:Bucket"}`

// where returns a way that takes an option once the program has been changed to agree with it.
func where(option string, edits ...string) Way {
	return Way{Option: option, Take: func(u *User) {
		u.Says("Decide which side matches the program")
		u.Edit(edits...)
		u.Option("PARENT-URN", urnPrefix+"pulumi:pulumi:Stack::shop-dev")
	}}
}

var urns = []Scenario{
	{
		Check: "urn-mismatch", Name: "type", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("assets").Type = "aws:s3/bucketV2:BucketV2" }),
		Ways:    []Way{where("the URN is right"), where("the type is right", "bucket:Bucket", "bucketV2:BucketV2")},
	},
	{
		Check: "urn-mismatch", Name: "parent", Program: groupAndBucket,
		Arrange: corrupt(func(d *deployment) {
			assets := *d.Find("assets")
			d.Drop("assets")
			assets.Parent = d.Find("group").URN
			d.Resources = append(d.Resources, assets)
		}),
		Ways: []Way{
			where("the URN is right, and another resource is the parent"),
			where("the parent is right", `Bucket"}`, `Bucket", options: {parent: "${group}"}}`),
		},
	},
	{
		Check: "urn-mismatch", Name: "stack", Program: shop, Forms: everyForm,
		Arrange: corrupt(func(d *deployment) {
			d.Find("assets").URN = "urn:pulumi:test::shop::aws:s3/bucket:Bucket::assets"
		}),
		Ways: []Way{{Option: "move every URN to this stack"}},
	},
}
