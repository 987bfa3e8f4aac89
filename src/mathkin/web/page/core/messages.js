// The library's messages about files are in English, and some name an option of the command line.
// These rules word the usual ones for the page. Any other is shown as it came.

import { language } from "./language.js";

/** A pattern, its English where that must change, and its Chinese. */
const RULES = [
  [/, row (\d+)/g, null, "，第 $1 行"],
  [/, line (\d+)/g, null, "，第 $1 行"],
  [/, sheet /g, null, "，工作表 "],
  [/^Sheet /, null, "工作表 "],
  [/(?<=: )row (\d+)/g, null, "第 $1 行"],
  [/ and (\d+) more$/, null, " 及另外 $1 个"],
  [/, question (\d+)/g, null, "，第 $1 题"],
  [/it has no question text/, null, "没有题干"],
  [/it has ([\d,]+) characters, and the limit is ([\d,]+)/, null, "共 $1 个字符，超过了 $2 的上限"],
  [/('.*') is taken for a row of totals/, null, "$1 被当作合计行"],
  [
    /the bank has a different exercise with the id (.*); to keep both.*/,
    "the bank has a different exercise with the id $1. Under Options, choose to keep both or to replace it",
    "题库中已有编号为 $1 的另一道题。可在“选项”中选择都保留或替换",
  ],
  [
    /the id (.*) was given to a different exercise earlier.*/,
    "an earlier question has the id $1. Under Options, choose to keep both",
    "前面已有编号为 $1 的另一道题。可在“选项”中选择都保留",
  ],
  [
    /found no question among the columns (.*); call one of them.*/,
    "found no question among the columns $1. Head that column “question”",
    "在这些列中找不到题目：$1。请把题目所在列的表头改为“题目”",
  ],
  [
    /read as (.*); if it looks garbled.*/,
    "read as $1. If it looks garbled, choose its encoding under Options",
    "已按 $1 编码读取。如出现乱码，请在“选项”中选择文字编码",
  ],
  [/left out sheet (.*), which has no column of questions/, null, "工作表 $1 没有题目列，未导入"],
  [/has no (questions|rows of data)/, null, "没有可读取的内容"],
  [/cannot read (\S*) files; save it as (.*) or (\w+)/, null, "无法读取 $1 文件，请另存为 $2 或 $3"],
  [/is not a workbook that can be read.*/, null, "不是可以读取的 Excel 工作簿"],
  [/is not text in .*; save it as UTF-8/, null, "无法识别文字编码，请另存为 UTF-8"],
  [
    /has (\d+) cells, but the header.* has (\d+); put double.*/,
    null,
    "有 $1 格，而表头有 $2 格；含逗号的内容请加英文双引号",
  ],
  [/An? (?:upload|request) may be at most (\d+) MB; split it/, null, "内容不能超过 $1 MB，请拆分后再试"],
  [/Cannot search for this: it has no words or numbers/, null, "无法搜索：其中没有文字或数字"],
  [/there are no exercises to write/, null, "题库是空的"],
  [/is a marked copy; make any changes.*/, null, "这是批改后的副本，请使用原始文件"],
  [
    /found no keys; add a column or a row named.*/,
    "found no keys. Add a row or a column named “key”, or name the questions by their ids in the bank and tick the box",
    "找不到标准答案。请添加名为“标准答案”的一行或一列；或以题库中的编号作题号，并勾选上方的选项",
  ],
  [
    /found no answers among the columns (.*); expected.*/,
    null,
    "在这些列中找不到作答：$1。需要“学生答案”和“标准答案”两列，或每题一列（如“第1题”）",
  ],
  [/there are no students' answers below this header/, null, "表头下面没有学生的作答"],
  [/questions without a key are at review/, null, "没有标准答案的题目需要复核"],
  [/questions without marks count 1/, null, "未标分值的题目按 1 分计"],
  [/columns that are not taken for questions/, null, "这些列未当作题目"],
  [/students with no answer at all are counted as blank/, null, "完全没有作答的学生按空白计"],
  [/one name is on several rows, each of which gets its own total/, null, "同名出现在多行，各行分别计分"],
  [/students who share a name are told apart by id or class/, null, "同名学生按学号或班级区分"],
  [/the bank has no exercise with these ids/, null, "题库中没有这些编号的题目"],
  [
    /the sheet's key differs from the bank's, and the sheet's is used/,
    null,
    "表中答案与题库不同，已按表中答案批改",
  ],
  [/the bank's exercises of these numbers are other.*used/, null, "题库中同编号的是另外的题，未予采用"],
  [/the teacher has set the key of these questions/, null, "这些题的答案由您设定"],
  [/rows that are not students are left unmarked/, null, "这些行不是学生，未批改"],
  [/rows that hold no answer are left unmarked/, null, "这些行没有作答，未批改"],
  [/rows without a name count as a student each/, null, "没有姓名的行各按一名学生计"],
  [/rows with an empty name, id or class are taken.*above/, null, "姓名、学号或班级为空的行归入上一名学生"],
  [/names that differ only in case.*for one/, null, "只有大小写、空格或句点不同的姓名视为同一人"],
  [
    /one name answers a question more than once.*do not count/,
    null,
    "同一姓名多次作答同一题，需要复核；请添加学号列，或删去不计分的作答",
  ],
  [/rows of one question differ.*its own/, null, "同一题各行的题干、答案或分值不同，已分别批改"],
  [/the last number of these headings is read.*marks/, null, "这些表头末尾的数按分值计"],
  [/beside a key and a response, this column is not used/, null, "已有标准答案和作答，此列未使用"],
  [/this column is read as the students' responses/, null, "此列按学生的作答读取"],
  [/this column is read as the question's id/, null, "此列按题目编号读取"],
  [/this column is read as the student's id/, null, "此列按学号读取"],
  [/Left unmarked/, null, "未批改"],
];

export function worded(message) {
  return RULES.reduce((text, [pattern, english, chinese]) => {
    const wording = language === "zh" ? chinese : english;
    return wording ? text.replace(pattern, wording) : text;
  }, message);
}
