resource "aws_route53_record" "east" {
  zone_id        = "Z0000000EXAMPLE"
  name           = ""
  type           = "A"
  set_identifier = "east_A_1"
  latency_routing_policy {
    region = "us-east-1"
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
  latency_routing_policy {
    region = "us-west-2"
  }
  alias {
    name                   = "shop-42.us-east-1.elb.amazonaws.com"
    zone_id                = "Z35SXDOTRQ7X7K"
    evaluate_target_health = true
  }
}
