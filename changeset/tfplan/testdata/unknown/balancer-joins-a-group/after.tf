resource "aws_lb" "web" {
  name    = "web"
  subnets = ["subnet-0a", "subnet-0b"]
}

resource "aws_route53_record" "blue" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  alias {
    name                   = "web-1234567890.eu-west-1.elb.amazonaws.com"
    zone_id                = "Z32O12XQLNTSW2"
    evaluate_target_health = false
  }
  set_identifier = "blue"
  weighted_routing_policy {
    weight = 90
  }
}

resource "aws_route53_record" "green" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  alias {
    name                   = aws_lb.web.dns_name
    zone_id                = aws_lb.web.zone_id
    evaluate_target_health = false
  }
  set_identifier = "green"
  weighted_routing_policy {
    weight = 10
  }
}
