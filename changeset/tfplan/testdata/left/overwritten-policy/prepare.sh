"$TERRAFORM" state rm aws_route53_record.spf
