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
    weight = 100
  }
}
