package route53test

import (
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const (
	usualSetsPerPage = 100
	maxSetsPerPage   = 300
)

func (s *Server) listRecordSets(c *call) (reply, smithy.APIError) {
	size, err := c.pageSize("maxitems", usualSetsPerPage, maxSetsPerPage)
	if err != nil {
		return reply{}, err
	}
	start, err := c.startGroup()
	if err != nil {
		return reply{}, err
	}
	setID := c.query.Get("identifier")
	if setID != "" && start.Type == "" {
		return reply{}, invalidInput("Invalid request: a start identifier needs a start type")
	}
	sets := c.zone.List(start, setID, size+1)
	doc := reply{paging: paging{MaxItems: size, IsTruncated: new(len(sets) > size)}}
	if *doc.IsTruncated {
		next := sets[size]
		doc.NextRecordName, doc.NextRecordType, doc.NextRecordIdentifier = next.Name, next.Type, next.SetIdentifier
		sets = sets[:size]
	}
	page := make([]recordSet, len(sets))
	for i, set := range sets {
		page[i] = wireSet(set)
	}
	doc.RecordSets = &page
	return doc, nil
}

// startGroup reads where a page starts, which is zero for the beginning.
func (c *call) startGroup() (strictzone.Group, smithy.APIError) {
	name, typ := c.query.Get("name"), types.RRType(c.query.Get("type"))
	switch {
	case typ != "" && name == "":
		return strictzone.Group{}, invalidInput("Invalid request: a start type needs a start name")
	case typ != "" && !c.zone.KnowsType(typ):
		return strictzone.Group{}, invalidInput("Invalid request: unknown type " + string(typ))
	case name == "":
		return strictzone.Group{}, nil
	}
	listed, err := strictzone.ListedName(name)
	if err != nil {
		return strictzone.Group{}, invalidInput(err.Error())
	}
	return strictzone.Group{Name: listed, Type: typ}, nil
}

func (s *Server) changeRecordSets(c *call) (reply, smithy.APIError) {
	if err := c.zone.change(c.batch); err != nil {
		return reply{}, err
	}
	return reply{ChangeInfo: s.changes.add(c.batch.Comment)}, nil
}
