package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// A kind is one type of resource.
type kind struct {
	token string
	// nameField holds the name, which is also the ID. Without one the ID is made up, and there is no ARN.
	nameField string
	naming    *tfbridge.SchemaInfo
	// address is a template over ${account}, ${region}, ${id} and the fields. Kinds that share one share their objects.
	address string
	keys    []string // more inputs that force a replacement

	global      bool // every region sees it
	idIsAddress bool
	upserts     bool // creating what exists succeeds

	quirk quirk
}

const (
	bucketARN = "arn:aws:s3:::${id}"
	queueARN  = "arn:aws:sqs:${region}:${account}:${id}"
	dnsZones  = "/subscriptions/${account}/resourceGroups/shop/providers/Microsoft.Network/dnsZones/"
)

var kinds = []kind{
	{
		token: "aws:iam/role:Role", nameField: "name", naming: tfbridge.AutoName("name", 64, "-"),
		address: "arn:aws:iam::${account}:role/${id}", global: true,
	},
	{
		token: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", keys: []string{"role", "policy_arn"},
		address: "arn:aws:iam::${account}:role/${role}/${policy_arn}", global: true, upserts: true,
	},
	{
		token: "aws:s3/bucket:Bucket", nameField: "bucket", naming: tfbridge.AutoName("bucket", 63, "-"),
		address: bucketARN,
	},
	{
		token: "aws:s3/bucketV2:BucketV2", nameField: "bucket", naming: tfbridge.AutoName("bucket", 63, "-"),
		address: bucketARN,
	},
	{
		token: "aws:s3/bucketObject:BucketObject", nameField: "key", naming: tfbridge.AutoName("key", 63, "-"),
		keys: []string{assetField}, address: "arn:aws:s3:::objects/${id}",
	},
	{
		token: "aws:lambda/permission:Permission", nameField: "statement_id",
		naming:  tfbridge.AutoName("statementId", 100, "-"),
		address: "arn:aws:lambda:${region}:${account}:permission/${id}",
	},
	{
		token: "aws:eks/cluster:Cluster", nameField: "name", naming: tfbridge.AutoName("name", 100, "-"),
		address: "arn:aws:eks:${region}:${account}:cluster/${id}",
	},
	{
		token: "aws:athena/database:Database", nameField: "name",
		// A From: default is only reused while __defaults lists it.
		naming: &tfbridge.SchemaInfo{Default: &tfbridge.DefaultInfo{
			From: tfbridge.FromName(tfbridge.AutoNameOptions{Separator: "_", Maxlen: 255, Randlen: 7}),
		}},
		address: "arn:aws:athena:${region}:${account}:database/${id}",
	},
	{
		token: "aws:s3/directoryBucket:DirectoryBucket", nameField: "bucket",
		naming: tfbridge.AutoName("bucket", 63, "-"), address: bucketARN, quirk: fullBucket,
	},
	{
		token: "aws:rds/cluster:Cluster", nameField: "cluster_identifier",
		naming:  tfbridge.AutoName("clusterIdentifier", 63, "-"),
		address: "arn:aws:rds:${region}:${account}:cluster:${id}", quirk: database,
	},
	{
		token: "aws:sqs/queue:Queue", nameField: "name", naming: tfbridge.AutoName("name", 80, "-"),
		address: queueARN, quirk: quirk{needsObject: true, isRevised: true},
	},
	{
		token: "aws:simpledb/domain:Domain", nameField: "name", naming: tfbridge.AutoName("name", 80, "-"),
		address: queueARN, quirk: quirk{isDropped: true},
	},
	{
		token: "azure:dns/zone:Zone", nameField: "name", naming: tfbridge.AutoName("name", 63, ""),
		address: dnsZones + "${id}", global: true, idIsAddress: true,
	},
	{
		token: "azure:dns/aRecord:ARecord", nameField: "name", naming: tfbridge.AutoName("name", 63, ""),
		keys: []string{"zone_name"}, address: dnsZones + "${zone_name}/A/${name}", global: true, idIsAddress: true,
	},
	{
		token: "github:index/repository:Repository", nameField: "name", naming: tfbridge.AutoName("name", 100, "-"),
		address: "github:${account}/${id}", global: true,
	},
	{ // no catalog knows of this field
		token: "github:index/team:Team", nameField: "team_name", naming: tfbridge.AutoName("teamName", 100, "-"),
		address: "github:${account}:team/${id}", global: true,
	},
}
