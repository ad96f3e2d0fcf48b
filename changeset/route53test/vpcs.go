package route53test

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

const (
	vpcsPerZone = 300
	accountID   = "123456789012"
)

// MakePrivate turns a zone into a private one that is associated with the given
// VPCs or, if there are none, with vpc-00000000 in us-east-1.
func (s *Server) MakePrivate(zoneID string, vpcs ...types.VPC) error {
	if len(vpcs) == 0 {
		vpcs = []types.VPC{{VPCId: new("vpc-00000000"), VPCRegion: types.VPCRegionUsEast1}}
	}
	return s.withZone(zoneID, func(z *zone) smithy.APIError {
		z.makePrivate(vpcs...)
		return nil
	})
}

func (z *zone) makePrivate(vpcs ...types.VPC) {
	z.Private, z.vpcs = true, nil
	for _, vpc := range vpcs {
		z.vpcs = append(z.vpcs, types.VPC{VPCId: new(aws.ToString(vpc.VPCId)), VPCRegion: vpc.VPCRegion})
	}
}

func checkVPC(vpc *types.VPC) smithy.APIError {
	if vpc == nil || aws.ToString(vpc.VPCId) == "" || vpc.VPCRegion == "" {
		return invalidInput("Invalid request: a VPC needs an ID and a region")
	}
	return nil
}

// vpcIndex returns the place of a valid VPC among the zone's, or -1.
func (z *zone) vpcIndex(vpc *types.VPC) int {
	return slices.IndexFunc(z.vpcs, func(v types.VPC) bool { return *v.VPCId == *vpc.VPCId && v.VPCRegion == vpc.VPCRegion })
}

func (s *Server) associateVPC(c *call) (reply, smithy.APIError) {
	z, vpc := c.zone, c.body.VPC
	if err := checkVPC(vpc); err != nil {
		return reply{}, err
	}
	switch {
	case !z.Private:
		return reply{}, apiError("PublicZoneVPCAssociation", "A VPC cannot be associated with a public hosted zone.")
	case z.vpcIndex(vpc) >= 0:
		return reply{}, apiError("ConflictingDomainExists", "The VPC "+*vpc.VPCId+" is already associated with the hosted zone "+z.id+".")
	case len(z.vpcs) >= vpcsPerZone:
		return reply{}, apiError("LimitsExceeded", "The hosted zone has as many VPCs as it may.")
	}
	z.vpcs = append(z.vpcs, *vpc)
	return reply{ChangeInfo: s.changes.add(c.body.Comment)}, nil
}

func (s *Server) disassociateVPC(c *call) (reply, smithy.APIError) {
	z, vpc := c.zone, c.body.VPC
	if err := checkVPC(vpc); err != nil {
		return reply{}, err
	}
	i := z.vpcIndex(vpc)
	switch {
	case i < 0:
		return reply{}, apiError("VPCAssociationNotFound", "The VPC "+*vpc.VPCId+" is not associated with the hosted zone "+z.id+".")
	case len(z.vpcs) == 1:
		return reply{}, apiError("LastVPCAssociation", "The last VPC cannot be disassociated from a private hosted zone.")
	}
	z.vpcs = slices.Delete(z.vpcs, i, i+1)
	return reply{ChangeInfo: s.changes.add(c.body.Comment)}, nil
}

func (s *Server) listHostedZonesByVPC(c *call) (reply, smithy.APIError) {
	vpc := &types.VPC{VPCId: new(c.query.Get("vpcid")), VPCRegion: types.VPCRegion(c.query.Get("vpcregion"))}
	if err := checkVPC(vpc); err != nil {
		return reply{}, err
	}
	size, err := c.pageSize("maxitems", zonesPerPage, zonesPerPage)
	if err != nil {
		return reply{}, err
	}
	zones := s.zonesFrom(c.query.Get("nexttoken"), func(z *zone) bool { return z.vpcIndex(vpc) >= 0 })
	doc := reply{paging: paging{MaxItems: size}}
	if len(zones) > size {
		zones, doc.NextToken = zones[:size], zones[size].id
	}
	page := make([]types.HostedZoneSummary, len(zones))
	for i, z := range zones {
		page[i] = types.HostedZoneSummary{HostedZoneId: new(z.id), Name: new(z.Name()), Owner: &types.HostedZoneOwner{OwningAccount: new(accountID)}}
	}
	doc.Summaries = &page
	return doc, nil
}
