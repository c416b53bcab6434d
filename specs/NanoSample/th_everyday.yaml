# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: th_everyday
language: th
family: Question answering
description: Thai questions about food, festivals, travel and health, written without spaces between words.
counts: {queries: 25, documents: 110, positive_qrels: 35}
positives_per_query: {mean: 1.400, min: 1, median: 1, max: 3, multi_positive_queries: 9}
mean_chars: {query: 30.48, document: 89.75}
profiles:
  bm25: {ndcg@10: 0.3770, hit@10: 0.4800, recall@100: 0.4286, ceiling_ndcg@10: 0.4891}
  dense: {ndcg@10: 0.5921, hit@10: 0.8000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.4939, hit@10: 0.6800, recall@100: 0.7714, ceiling_ndcg@10: 0.7691, safeguard_rows: 5}
hashes:
  corpus: sha256:fa054d0a74a5b09b06a5e9638cb2cc131b48d140f15769cb9d23d6077b59054a
  queries: sha256:4d50a4f7e238e932e473c4bafcb13e34f778b1a1fbc41454c795272c18f6a1f8
  qrels: sha256:a971278c5279ca274b3caf288f67b8b4d37633ec10a5bbc58c88d13986bde218
  bm25: sha256:58b035c34f6a961e32af6469dcf0ac48e656d3c9eeda8f3f264f59948edaee91
  dense: sha256:fcf4c3a09060f9fc17ba295c7079f4715a0fb93a69f7795c97b7571d63f81470
  reranking_hybrid: sha256:2fe715a25c81fd3598e7d03a5b35185136d01b2f3632d00e4927f0ec67aca9e1
examples:
- query_id: q01
  document_id: d032
  query: จะรู้ได้อย่างไรว่าหมอนทองบนต้นเก็บได้แล้ว
  document: ชาวสวนดูความแก่ของทุเรียนด้วยการนับวันหลังดอกบานและเคาะฟังเสียง ผลที่พร้อมตัดจะมีเสียงโปร่งและปลายหนามแห้ง
- query_id: q02
  document_id: d075
  query: เหมยขาบ
  document: ดอยอินทนนท์เป็นยอดเขาที่สูงที่สุดของประเทศไทย ในฤดูหนาวอาจพบน้ำค้างแข็งที่ชาวเหนือเรียกว่าเหมยขาบ
- query_id: q03
  document_id: d023
  query: ขึ้นดอยทีไรโลกหมุน ข้าวเช้าออกมาอยู่ในถุงทุกที
  document: คนที่เมารถง่ายควรนั่งเบาะหน้า มองออกไปไกล ๆ และไม่อ่านหนังสือระหว่างทาง
