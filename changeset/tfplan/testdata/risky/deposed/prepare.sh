# A replacement that fails half way leaves the old object deposed.
touch fail
"$TERRAFORM" apply -auto-approve -replace=aws_route53_record.www && exit 1
rm fail
"$TERRAFORM" untaint aws_route53_record.www
