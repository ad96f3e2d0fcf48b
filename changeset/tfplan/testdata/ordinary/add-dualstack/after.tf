resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  alias {
    name                   = "dualstack.shop-42.us-east-1.elb.amazonaws.com"
    zone_id                = "Z35SXDOTRQ7X7K"
    evaluate_target_health = true
  }
}
