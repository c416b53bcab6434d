# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: th_everyday
language: th
family: Question answering
description: Thai questions about food, festivals, travel and health, written without spaces between words.
counts: {queries: 25, documents: 110, positive_qrels: 35}
positives_per_query: {mean: 1.4, min: 1, median: 1, max: 3, multi_positive_queries: 9}
mean_chars: {query: 30.84, document: 89.75}
profiles:
  bm25: {ndcg@10: 0.4170, hit@10: 0.5200, recall@100: 0.4571, ceiling_ndcg@10: 0.5291}
  dense: {ndcg@10: 0.6321, hit@10: 0.8400, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.5339, hit@10: 0.7200, recall@100: 0.8000, ceiling_ndcg@10: 0.8091, safeguard_rows: 4}
claims:
- {profile: dense, leads: ndcg@10}
prose:
  overview: >-
    BM25 depends here on Lucene's Thai analyzer to find the words. The hybrid lists keep only
    {{ subsets.reranking_hybrid.depth }} of the {{ counts.documents }} documents, so the task also exercises the
    safeguard.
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
