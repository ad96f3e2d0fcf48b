resource "aws_route53_record" "east" {
  zone_id        = "Z0000000EXAMPLE"
  name           = ""
  type           = "A"
  set_identifier = "east_A_1"
  failover_routing_policy {
    type = "PRIMARY"
  }
  alias {
    name                   = "shop-42.us-east-1.elb.amazonaws.com"
    zone_id                = "Z35SXDOTRQ7X7K"
    evaluate_target_health = true
  }
}

resource "aws_route53_record" "west" {
  zone_id        = "Z0000000EXAMPLE"
  name           = ""
  type           = "A"
  set_identifier = "west's $HOME"
  failover_routing_policy {
    type = "SECONDARY"
  }
  alias {
    name                   = "shop-42.us-east-1.elb.amazonaws.com"
    zone_id                = "Z35SXDOTRQ7X7K"
    evaluate_target_health = true
  }
}
